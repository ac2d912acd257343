//! `verify` of layouts, `stats`, `list`, `devices`, and what a terminal shows.

use serde_json::json;

use crate::lab::Lab;

#[test]
fn layouts_agree_with_each_other_and_with_a_file() {
    let lab = Lab::new();
    let stream = "-s 7 --dist normal --offset 1e20 --stride 3 -n 2000003";
    let report = lab.json(&format!("lcg-gen verify {stream} --json"));
    let record = lab.json(&format!("lcg-gen {stream} -o a.bin; cat a.bin.json"));
    let layouts = report["layouts"].as_array().unwrap();
    assert!(layouts.iter().map(|it| &it["layout"]).take(4).eq(["1", "2", "3", "7"]));
    assert!(layouts.iter().all(|it| it["checksum"] == record["checksum"]));
    assert!(layouts.last().unwrap()["devices"].as_array().unwrap().contains(&json!("cpu")));
    assert_eq!((&report["ok"], &report["count"]), (&json!(true), &json!(2_000_003)));
}

#[test]
fn a_long_range_is_verified_whole() {
    let lab = Lab::new();
    // One thread takes this range in two slabs, and two threads in one.
    let checksum = |threads: u32| {
        let flags = format!("-g msvc -n 2^27+5 --devices cpu --threads {threads}");
        lab.json(&format!("lcg-gen verify {flags} --json"))["checksum"].clone()
    };
    assert_eq!(checksum(1), checksum(2));
}

#[test]
fn expect_compares_one_layout_with_a_checksum() {
    let lab = Lab::new();
    let report = lab.json("lcg-gen verify -n 1000 --devices 3 --json");
    let expect = format!("--expect {}", report["checksum"].as_str().unwrap().to_uppercase());
    lab.run(&format!("lcg-gen verify -n 1000 {expect}")).exits(0).says("ok: 1 layout");
    lab.run(&format!("lcg-gen verify -n 1001 {expect}")).fails(1, "was expected");
    lab.run(&format!("lcg-gen verify -n 1001 {expect} | true")).fails(1, "was expected");
    lab.run(&format!("lcg-gen -n 1000 -o a; lcg-gen verify a {expect}")).exits(0);
    lab.run(&format!("lcg-gen -n 999 -o a; lcg-gen verify a {expect}")).fails(1, "was expected");
}

#[test]
fn stats_of_a_count_from_one_to_ten() {
    let lab = Lab::new();
    let command = "lcg-gen stats --lcg 1,1,100 -s 0 -n 10";
    let mut report = lab.json(&format!("{command} --json"));
    let histogram = report["histogram"].take();
    let figures = json!({ "count": 10, "mean": 5.5, "variance": 8.25, "min": 1, "max": 10, "histogram": null });
    assert_eq!(report, figures);
    assert_eq!(histogram[9], json!({ "low": 10.0, "high": 11.0, "count": 1 }));
    lab.run(command).says("variance  8.25").says("10 to 11  1  ########");
    lab.run("lcg-gen -q stats --dist normal:3,0 -n 5").exits(0).says("variance  0.0");
}

#[test]
fn stats_are_the_same_on_any_layout_and_keep_every_digit() {
    let lab = Lab::new();
    let stats = |layout| lab.ok(&format!("lcg-gen stats --dist normal -n 1e6 --devices {layout}"));
    assert_eq!(stats("3"), stats("cpu --threads 1"));
    let report = lab.json("lcg-gen stats --lcg 1,1,2^64 -s 2^53-1 -n 2 --json");
    assert_eq!((&report["min"], &report["max"]), (&json!(1u64 << 53), &json!("9007199254740993")));
}

#[test]
fn every_listed_generator_runs_from_its_listed_seed() {
    let lab = Lab::new();
    let (table, entries) = (lab.ok("lcg-gen list"), lab.json("lcg-gen list --json"));
    assert_eq!(entries.as_array().unwrap().len(), 14);
    for entry in entries.as_array().unwrap() {
        let (name, seed) = (&entry["name"], &entry["default_seed"]);
        assert!(table.contains(name.as_str().unwrap()));
        lab.ok(&format!("cmp <(lcg-gen -g {name}) <(lcg-gen -g {name} -s {seed})"));
    }
}

#[test]
fn devices_lists_gpus_or_says_why_not() {
    let lab = Lab::new();
    let report = lab.json("lcg-gen devices --json");
    let has_gpu = report["gpus"][0]["device"] == "cuda:0";
    lab.run("lcg-gen devices").says("cpu").says(if has_gpu { "MiB" } else { "No GPU is usable: " });
    lab.run("CUDA_VISIBLE_DEVICES= lcg-gen devices").exits(0).says("No GPU is usable: ");
}

#[test]
fn a_terminal_gets_progress_but_no_binary_data() {
    let lab = Lab::new();
    let on_terminal = |command: &str| {
        lab.run(&format!("TERM=xterm script -qec 'stty cols 100; {command}' /dev/null"))
    };
    on_terminal("lcg-gen --format bin").exits(2).says("terminal");
    on_terminal("lcg-gen --format npy -o /dev/tty").exits(2).says("terminal");
    on_terminal("lcg-gen -g minstd -n 1").exits(0).says("48271");

    // The reader's pause makes the run last, however fast the machine is.
    let slow = "-n 1e7 --format bin | (head -c 1; sleep 1; cat) > /dev/null";
    on_terminal(&format!("lcg-gen {slow}")).exits(0).says("values/s").says("left");
    assert_eq!(on_terminal(&format!("lcg-gen --quiet {slow}")).exits(0).stdout, "");
    assert_eq!(lab.run(&format!("lcg-gen {slow}")).exits(0).stderr, "");
}

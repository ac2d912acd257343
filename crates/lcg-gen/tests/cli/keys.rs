//! `--key`.

use crate::lab::Lab;

#[test]
fn an_item_is_numpys() {
    // PCG64DXSM(SeedSequence(42, spawn_key=[2**32 - 1, 5, 0x6B63696B, 25])).jumped(7), by random.
    let printed = Lab::new().ok("lcg-gen -s 42 --key kick/25 --substream 7 -t f64 -n 2");
    assert_eq!(printed, "0.07605249829340421\n0.8519662110818913\n");
}

#[test]
fn a_record_keeps_the_path_as_it_was_typed() {
    let lab = Lab::new();
    for path in ["kick/25", "007", "1e3", "-x", "a b=c,d", "é/\"/\\"] {
        lab.ok(&format!("lcg-gen --key '{path}' --substream 2^64-1 -o a; lcg-gen verify a"));
        let record = lab.json("cat a.json");
        assert_eq!((&record["version"], &record["stream"]["key"]), (&2.into(), &path.into()));
        lab.ok(&format!("lcg-gen verify a --key '{path}' --substream 2^64-1"));
    }
    lab.run("lcg-gen verify a --key other --substream 2^64-1").fails(1, "differs at index 0");
}

#[test]
fn what_no_key_has_is_refused() {
    let lab = Lab::new();
    for (flags, words) in [
        ("--key a -g pcg64", "items are pcg64dxsm"),
        ("--key a -s -1", "negative"),
        ("--key a --substream 2^64", "below 2^64"),
        ("--key a --substream-length 5", "cannot be used with"),
        ("--key a --state 1,1", "cannot be used with"),
        ("--key ''", "empty"),
        ("--key $(printf %05000d 1)", "at most 4096 bytes"),
    ] {
        lab.run(&format!("lcg-gen {flags}")).fails(2, words);
    }
}

//! `verify` finds the GPU that gets one value in millions wrong.

use serde_json::json;
use stand_in::{Cue, Event, Run, Setup};

use crate::{assert_failed, json, on_the_cpu, output, run};

/// With two devices, cuda:1 makes the second half, which starts at index 2,500,000.
const JOB: &str = "verify --offset 1e6 -n 3e6 --json";

fn right(index: u64) -> u64 {
    String::from_utf8(on_the_cpu(&format!("--offset {index} -n 1")))
        .unwrap()
        .trim()
        .parse()
        .unwrap()
}

/// Compares one device with two, of which the second gets the values at `indices` wrong.
fn compare(indices: &[u64], once: bool) -> Run {
    let cue = |&index| Cue::Corrupt { gpu: 1, bits: right(index), once };
    let setup = Setup { cues: indices.iter().map(cue).collect(), ..Setup::gpus(2) };
    run(&setup, &format!("{JOB} --devices 1 --devices 2"))
}

#[test]
fn sound_gpus_agree_with_the_cpu() {
    let report = json(&output(run(&Setup::gpus(3), JOB)));
    let checksum = &json(&on_the_cpu(JOB))["checksum"];
    let layouts = report["layouts"].as_array().unwrap();
    let names = Vec::from_iter(layouts.iter().map(|it| &it["layout"]));
    assert_eq!(names, ["1", "2", "3", "7", "cuda:0,cuda:1,cuda:2,cpu"]);
    assert!(layouts.iter().all(|it| it["checksum"] == *checksum), "{report}");
    assert_eq!(layouts[3]["devices"], json!(["cuda:0", "cuda:1", "cuda:2"]));
}

#[test]
fn a_value_that_is_always_wrong_is_named_with_both_values() {
    // The ends of a chunk get spot checks, and the rest only a checksum.
    for index in [2_500_000, 3_141_592, 3_999_999] {
        let [index_text, right, wrong] =
            [index, right(index), right(index) ^ 1].map(|it| it.to_string());
        let run = compare(&[index], false);
        assert_failed(&run, 1, &["cuda:0,cuda:1", &format!("index {index_text}"), &right, &wrong]);
        assert_eq!(json(&run.stdout)["ok"], false);
    }
}

#[test]
fn a_value_that_is_wrong_once_is_named() {
    for index in [2_500_000, 3_141_592] {
        let run = compare(&[index], true);
        assert_failed(&run, 1, &[&format!("index {index} wrong once"), &right(index).to_string()]);
        assert_eq!(run.log.0.iter().filter(|it| matches!(it, Event::Cued(_))).count(), 1);
    }
}

#[test]
fn the_first_of_several_wrong_values_is_named() {
    let run = compare(&[3_900_000, 2_718_282, 2_718_281, 3_000_000], false);
    assert_failed(&run, 1, &["at index 2718281,"]);
}

#[test]
fn several_values_that_are_wrong_once_are_placed_roughly() {
    let run = compare(&[3_500_000, 3_600_000], true);
    assert_failed(&run, 1, &["shortly after index"]);
    let difference = &json(&run.stdout)["difference"];
    let index: u64 = difference["index"].to_string().trim_matches('"').parse().unwrap();
    assert!(
        (2_500_000..=3_500_000).contains(&index) && difference["exact"] == false,
        "{difference}"
    );
}

//! Runs that outlast a GPU.

use std::fs;

use stand_in::{Cue, Event, Run, Setup};

use crate::{assert_failed, on_the_cpu, output, run, run_in};

#[track_caller]
fn assert_warned_once(run: &Run, words: &[&str]) {
    assert_failed(run, 0, words);
    assert!(run.stderr.starts_with("warning: "), "{}", run.stderr);
}

#[test]
fn every_command_gives_the_bytes_of_an_unbroken_run() {
    for (cue, cause) in [
        (Cue::Crash { gpu: 1, kernel: 0 }, "illegal memory access"),
        (Cue::Crowd { gpu: 1, free: 1 << 20 }, "out of memory"),
        (Cue::Exclude { gpu: 1 }, "exclusive mode"),
    ] {
        // The sums come in two batches, each of which loses the GPU.
        for job in ["-n 1e6 --format bin", "-n 9999", "stats -n 1e6", "sums -n 1.1e6 --terms 2"] {
            for layout in ["all", "cuda:1 --failover", "3 --no-failover --failover"] {
                let run = run(&Setup::gpus(4).with(cue), &format!("{job} --devices {layout}"));
                assert_warned_once(&run, &["cuda:1: ", cause]);
                assert!(output(run) == on_the_cpu(job), "{job} on {layout} with {cue:?}");
            }
        }
    }
}

#[test]
fn a_file_and_its_record_are_those_of_an_unbroken_run() {
    let files = |setup: &Setup| {
        let folder = tempfile::tempdir().unwrap();
        let run = run_in(&folder, setup, "-n 1e7 -o values.npy --devices all");
        (["values.npy", "values.npy.json"].map(|it| fs::read(folder.path().join(it)).unwrap()), run)
    };
    let (found, run) = files(&Setup::gpus(2).with(Cue::Crash { gpu: 0, kernel: 2 }));
    assert_warned_once(&run, &["cuda:0: ", "illegal memory access"]);
    assert!(found == files(&Setup::gpus(0)).0);
}

#[test]
fn a_file_survives_any_call_that_fails_once_the_gpus_are_counted() {
    const COUNTING: usize = 3;
    let expected = on_the_cpu("-n 999 --format bin");
    for call in COUNTING.. {
        let (cue, folder) = (Cue::Die { call }, tempfile::tempdir().unwrap());
        let run = run_in(&folder, &Setup::gpus(4).with(cue), "-n 999 -o values.bin --devices all");
        assert!(run.status == Some(0) && run.stderr.lines().count() <= 1, "{}", run.stderr);
        assert!(fs::read(folder.path().join("values.bin")).unwrap() == expected, "{cue:?}");
        if run.log.count(&Event::Cued(cue)) == 0 {
            return assert!(call > 80);
        }
    }
}

#[test]
fn verify_never_hides_a_failure() {
    let (setup, folder) =
        (Setup::gpus(2).with(Cue::Crash { gpu: 1, kernel: 0 }), tempfile::tempdir().unwrap());
    output(run_in(&folder, &setup, "-n 999 -o values.bin"));
    for job in ["verify -n 999 --devices all", "verify values.bin --devices all"] {
        assert_failed(&run_in(&folder, &setup, job), 3, &["cuda:1", "illegal memory access"]);
        let asked = run_in(&folder, &setup, &format!("{job} --failover"));
        assert_failed(&asked, 2, &["drop --failover"]);
    }
}

//! Machines on which a GPU cannot be used, and what the command says of each.

use std::process::Command;

use stand_in::{Cue, Installation, Run, Setup};

use crate::{assert_failed, command, on_the_cpu, output, run};

fn listing(setup: &Setup) -> (Option<i32>, String) {
    let run = run(setup, "devices");
    (run.status, String::from_utf8(run.stdout).unwrap())
}

#[test]
fn a_broken_driver_is_an_error_and_not_an_absence() {
    for (installation, cause, remedy) in [
        (Installation::Old, "too old: it supports CUDA 11.4", "update it"),
        (Installation::Stub, "is a stub", "library path"),
        (Installation::Mismatched, "do not match", "nvidia-smi"),
        (Installation::Damaged, "does not load", "reinstall it"),
    ] {
        let setup = Setup { installation, ..Setup::gpus(2) };
        for job in ["--devices 1", "--devices all", "--devices cuda:0,cpu", "verify -n 9"] {
            let run = run(&setup, job);
            assert_failed(&run, 3, &[cause, remedy]);
            assert_eq!(run.stdout, b"");
        }
        let (status, listing) = listing(&setup);
        assert!(status == Some(3) && listing.contains(cause), "{listing}");
        assert_eq!(output(run(&setup, "")), on_the_cpu(""));
    }
}

#[test]
fn without_a_visible_gpu_only_a_count_falls_back_to_the_cpu() {
    const CAUSE: &str = "CUDA_VISIBLE_DEVICES";
    let setup = Setup::gpus(0);
    let workers = run(&setup, "--devices 2");
    assert!(workers.stderr.contains(CAUSE) && workers.stderr.contains("using 2 CPU workers"));
    assert_eq!(output(workers), on_the_cpu(""));
    assert_eq!(output(run(&setup, "--devices all")), on_the_cpu(""));
    for layout in ["gpu:1", "cuda:0"] {
        assert_failed(&run(&setup, &format!("--devices {layout}")), 3, &["no cuda:0", CAUSE]);
    }
    let (status, listing) = listing(&setup);
    assert!(status == Some(0) && listing.contains(CAUSE), "{listing}");
}

#[test]
fn a_gpu_that_is_too_old_is_named_and_the_others_work() {
    let setup = Setup { old_gpu: Some(0), ..Setup::gpus(2) };
    for layout in ["1", "all --no-failover"] {
        let run = run(&setup, &format!("--devices {layout}"));
        assert_failed(&run, 3, &["cuda:0: the Stand-in 0 is too old", "compute capability 7.0"]);
    }
    assert_eq!(output(run(&setup, "--devices cuda:1")), on_the_cpu(""));
    let (_, listing) = listing(&setup);
    assert!(
        listing.contains("Stand-in 0 is too old") && listing.contains("Stand-in 1, "),
        "{listing}"
    );
}

/// The first kernel crashes, which ends the long job and shows where it went.
#[test]
fn a_long_job_chooses_the_gpus_that_work() {
    let crash = Cue::Crash { gpu: 1, kernel: 0 };
    let setup = Setup { old_gpu: Some(0), ..Setup::gpus(2) }.with(crash);
    for job in ["stats -n 1e15", "sums -n 1 --terms 1e15", "sums -n 1e9 --terms 1e6 -o /dev/null"] {
        let Run { status, stderr, .. } = run(&setup, &format!("{job} --no-failover"));
        let [warning, error] = Vec::from_iter(stderr.lines())[..] else { panic!("{stderr}") };
        assert!(warning.starts_with("warning: cuda:0: the Stand-in 0 is too old"), "{warning}");
        assert!(status == Some(3) && error.starts_with("error: cuda:1: "), "{error}");
    }
    let mut rank = command("sums -n 1e9 --terms 1e6 --no-failover --shard auto -o {shard}.bin");
    let folder = tempfile::tempdir().unwrap();
    let run = setup.run(rank.envs([("PMI_RANK", "1"), ("PMI_SIZE", "2")]).current_dir(&folder));
    assert_failed(&run, 3, &["cuda:1", "illegal memory access"]);
}

#[test]
fn a_rank_that_cannot_use_its_gpu_says_so_and_uses_the_cpu() {
    for (setup, cause) in [
        (Setup { old_gpu: Some(0), ..Setup::gpus(2) }, "cuda:0: the Stand-in 0 is too old"),
        (Setup::gpus(2).with(Cue::Exclude { gpu: 0 }), "exclusive mode"),
        (Setup { installation: Installation::Stub, ..Setup::gpus(2) }, "is a stub"),
    ] {
        let mut rank = Command::new("sh");
        rank.args(["-c", r#""$0" -n 1e15 --shard auto | head"#, env!("CARGO_BIN_EXE_lcg-gen")]);
        let run = setup.run(rank.envs([("PMI_RANK", "0"), ("PMI_SIZE", "2")]));
        assert!(run.log.started().is_empty() && run.stderr.contains(cause), "{}", run.stderr);
        assert_eq!(output(run), on_the_cpu(""));
    }
}

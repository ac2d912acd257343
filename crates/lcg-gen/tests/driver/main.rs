//! The command on the stand-in driver of `tests/driver`, which has several GPUs and fails on cue.
#![cfg(target_os = "linux")]

mod absence;
mod failover;
mod faults;
mod layouts;
mod limits;
mod verify;

use std::path::Path;
use std::process::Command;

use stand_in::{Run, Setup};

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lcg-gen"));
    command.env_clear().args(arguments.split_whitespace());
    command
}

fn run(setup: &Setup, arguments: &str) -> Run {
    setup.run(&mut command(arguments))
}

fn run_in(folder: impl AsRef<Path>, setup: &Setup, arguments: &str) -> Run {
    setup.run(command(arguments).current_dir(folder))
}

/// The standard output of a run that must succeed.
#[track_caller]
fn output(run: Run) -> Vec<u8> {
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout
}

fn on_the_cpu(arguments: &str) -> Vec<u8> {
    output(run(&Setup::gpus(0), &format!("{arguments} --devices cpu")))
}

fn json(bytes: &[u8]) -> serde_json::Value {
    serde_json::from_slice(bytes).unwrap()
}

/// Checks that the run ended with `status`, and said why in one line that has all of `words`.
#[track_caller]
fn assert_failed(run: &Run, status: i32, words: &[&str]) {
    let Run { stderr, .. } = run;
    assert_eq!((run.status, stderr.lines().count()), (Some(status), 1), "{stderr}");
    assert!(words.iter().all(|word| stderr.contains(word)), "{words:?} are not all in: {stderr}");
}

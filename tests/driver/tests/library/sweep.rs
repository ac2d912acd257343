//! Failing each call of the driver in turn, in each kind of job on four GPUs.

use parlcg::{Devices, ErrorKind, Items, Key, Normal, NumpyMethod, NumpyRng, Pcg64};
use stand_in::Resource::{DeviceMemory, Module, PinnedMemory, Stream};
use stand_in::{Cue, Log, Setup};

use crate::{JOBS, Job, devices, heeded, text, written};

const GPUS: usize = 4;

const DRAWS: Job = |devices| {
    let (ids, normal) = (Vec::from_iter((0..333).rev()), Normal::standard());
    written(999, |out| devices.draw(&mut Items::new(Key::new(1), &ids), &normal, out))
};

/// Long enough to be shared out.
const NUMPYS: Job = |devices| {
    let (mut rng, mut out) = (NumpyRng::new(Pcg64::new(1, 1))?, vec![0.0; 600_000]);
    devices.fill_numpy(&mut rng, NumpyMethod::StandardNormal, &mut out)?;
    Ok(text((parlcg::Cpu::new().checksum::<f64>(0, 1, &out), rng)))
};

fn jobs() -> Vec<Job> {
    JOBS.into_iter().chain([DRAWS, NUMPYS]).collect()
}

/// A GPU that has started keeps a stream, seven blocks, its modules, and spare slots of a block, a
/// stream and pinned memory each. NumPy's values leave one more block, with pinned memory.
fn assert_no_leak(case: usize, logs: &[Log]) {
    let unbroken = &logs[logs.len() - 1];
    assert!(logs.len() > 20 * GPUS && unbroken.started().len() == GPUS, "case {case}");
    for (call, log) in logs.iter().enumerate() {
        let [blocks, streams, pinned] = [DeviceMemory, Stream, PinnedMemory].map(|it| log.held(it));
        let gpus = (blocks - pinned) / 7;
        let most_for_numpy = if case == jobs().len() - 1 { gpus } else { 0 };
        let is_tidy = gpus <= log.started().len()
            && blocks == 7 * gpus + pinned
            && (streams..=streams + most_for_numpy).contains(&(gpus + pinned))
            && log.held(Module) <= unbroken.held(Module);
        assert!(is_tidy, "case {case} leaks when call {call} fails: {log:?}");
    }
}

/// `check` gets the devices, unless the fault came as they were counted, and a job that is right.
fn sweep(
    fault: fn(usize) -> Cue,
    check: impl FnOnce(Devices, &dyn Fn(&Devices) -> parlcg::Result<()>),
) {
    let body = |case: usize| {
        let job = jobs()[case];
        let expected = job(&devices("cpu")).unwrap();
        match "all".parse() {
            Ok(all) => check(all, &|devices| job(devices).map(|it| assert_eq!(it, expected))),
            Err(error) => assert!(error.to_string().contains("failed with CUDA error"), "{error}"),
        }
    };
    Setup::gpus(GPUS).sweep((jobs().len(), fault), body, assert_no_leak);
}

fn names_a_gpu_and_the_cause(message: &str, code: u32) -> bool {
    // A wait that fails ruins the context, and the call that then reports it may be a later one.
    let has_code = |code| message.contains(&format!("failed with CUDA error {code}: "));
    message.starts_with("cuda:") && (has_code(code) || has_code(700))
}

fn survives(fault: fn(usize) -> Cue, code: u32) {
    sweep(fault, |all, job| {
        let (all, warnings) = heeded(all);
        job(&all).unwrap();
        let warnings = warnings();
        assert!(warnings.len() <= 1, "{warnings:?}");
        assert!(warnings.iter().all(|it| names_a_gpu_and_the_cause(it, code)), "{warnings:?}");
    });
}

#[test]
fn with_failover_a_job_survives_any_call_that_fails() {
    survives(|call| Cue::Refuse { call }, 12_345);
}

#[test]
fn with_failover_a_job_survives_a_gpu_that_dies_at_any_call() {
    survives(|call| Cue::Die { call }, 999);
}

#[test]
fn without_failover_a_job_is_right_or_says_why_not() {
    sweep(
        |call| Cue::Refuse { call },
        |all, job| {
            if let Err(error) = job(&all.with_failover(false)) {
                assert_eq!(error.kind(), ErrorKind::Device);
                assert!(names_a_gpu_and_the_cause(&error.to_string(), 12_345), "{error}");
            }
        },
    );
}

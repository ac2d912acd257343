//! However a job ends, it gives back all but what is kept for the next.

use std::panic::{catch_unwind, resume_unwind};

use parlcg::{DeviceBuffer, Devices, Error, Gpu, Result, Worker};
use parlcg_tests::{assert_refused, assert_same, serial};
use stand_in::Resource::{DeviceMemory, Module, PinnedMemory, Stream};
use stand_in::{Cue, Log, Setup};

use crate::{JOBS, devices, floats};

/// A GPU keeps a few spare slots, each of pinned memory, device memory and a stream.
const MOST_SPARES: usize = 8;

/// Runs `body` a few times on two GPUs, which must then hold what they did at first, and spares.
fn assert_no_leak(setup: Setup, body: impl Fn()) {
    let held = || {
        let log = Log::so_far();
        let spares = log.held(PinnedMemory);
        assert!(spares <= 2 * MOST_SPARES, "{spares} slots are pinned");
        [DeviceMemory, Stream].map(|resource| log.held(resource) - spares)
    };
    setup.test(|| {
        let _started = [0, 1].map(|ordinal| Gpu::open(ordinal).unwrap());
        let at_first = held();
        body();
        let modules = Log::so_far().held(Module);
        body();
        assert_eq!((held(), Log::so_far().held(Module)), (at_first, modules));
    });
}

type Job = fn(&Devices, fn() -> Result<()>) -> Result<()>;

/// Jobs that call a function from each place where a caller's code runs, most with work in flight.
const STOPPED: [Job; 4] = [
    |devices, fail| devices.pipeline(&floats(), .., |_, _| (), |_, _, ()| fail()),
    |devices, fail| devices.pipeline(&floats(), .., |_, _| fail(), |_, _, made| made),
    |devices, fail| devices.fold(&floats(), 0..999, |_| Ok(()), |(), _| fail()).map(drop),
    |devices, fail| devices.split(0..u64::MAX, queue_a_fill, |_, _| fail()).map(drop),
];

fn queue_a_fill(worker: &Worker) -> Result<DeviceBuffer<f64>> {
    let gpu = worker.gpu().unwrap();
    let mut buffer = gpu.alloc(999)?;
    gpu.fill(&floats(), 0, &mut buffer).map(|()| buffer)
}

#[test]
fn jobs_that_finish_leak_nothing() {
    assert_no_leak(Setup::gpus(2), || {
        for layout in ["1", "2", "21"] {
            JOBS.iter().for_each(|job| _ = job(&devices(layout)).unwrap());
        }
    });
}

#[test]
fn an_error_from_a_closure_leaks_nothing() {
    assert_no_leak(Setup::gpus(2), || {
        for job in STOPPED {
            assert_refused(job(&devices("3"), || Err(Error::other("enough"))), "enough");
        }
    });
}

#[test]
fn a_panic_in_a_closure_comes_back_and_leaks_nothing() {
    assert_no_leak(Setup::gpus(2), || {
        for layout in ["1", "3"].map(devices) {
            for job in STOPPED {
                let panicking = || job(&layout, || resume_unwind(Box::new(7u8)));
                let payload = catch_unwind(panicking).unwrap_err();
                assert_eq!(payload.downcast_ref(), Some(&7u8));
            }
            // The slots that were in flight are now used again.
            let mut values = Vec::<f64>::new();
            layout.for_each_chunk(&floats(), 5..1_004, |_, chunk| values.extend(chunk)).unwrap();
            assert_same(&values, &serial(&floats(), 5, 999), "after the panics");
        }
    });
}

#[test]
fn a_crash_leaks_nothing() {
    assert_no_leak(Setup::gpus(2).with(Cue::Crash { gpu: 1, kernel: 1 }), || {
        let ended = devices("2").for_each_chunk(&floats(), .., |_, _| ());
        assert_refused(ended, "cuda:1");
    });
}

#[test]
fn a_kernel_of_your_own_is_unloaded() {
    assert_no_leak(Setup::gpus(2), || {
        let (gpu, ptx) = (Gpu::open(1).unwrap(), ".visible .entry mine() { ret; }");
        gpu.load_kernel(ptx, "mine").unwrap();
        assert_refused(gpu.load_kernel(ptx, "yours"), "the kernel yours");
    });
}

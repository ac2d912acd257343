//! Machines that are unlike a plain server.

use std::thread;

use parlcg::{Gpu, Normal, Pcg32, Stream};
use parlcg_tests::{assert_refused, assert_same, jobs, serial};
use stand_in::{Cue, Event, Installation, Log, Setup};

use crate::{JOBS, devices, floats, written};

#[test]
fn the_toolkits_stub_does_not_hide_the_driver() {
    Setup { installation: Installation::BesideStub, ..Setup::gpus(2) }.test(|| {
        assert_eq!(JOBS[0](&devices("gpu:2")).unwrap(), JOBS[0](&devices("cpu")).unwrap());
    });
}

#[test]
fn an_error_code_that_is_newer_than_the_bindings_is_kept() {
    Setup::gpus(1).with(Cue::Refuse { call: 0 }).test(|| {
        assert_eq!(Gpu::count().unwrap_err().cuda_code(), Some(12_345));
        assert_refused(Gpu::open(0), "cuInit failed with CUDA error 12345: unknown error");
    });
}

#[test]
fn a_watchdog_ends_no_job() {
    const LONG: usize = 3_300_000;
    Setup { has_watchdog: true, ..Setup::gpus(1) }.test(|| {
        let results = |layout| {
            let (devices, ids) = (devices(layout), Vec::from_iter(0..LONG as u64 / 100));
            let sums = |terms, len| written(len, |out| devices.sums(&floats(), 0, terms, out));
            let mut values = vec![0.0; LONG];
            devices.gather(&floats(), &ids, 100, &mut values).unwrap();
            let checksum = devices.checksum(&floats(), 0..LONG as u128).unwrap();
            (values, checksum, sums(1000, LONG / 1000).unwrap(), sums(LONG as u64, 2).unwrap())
        };
        assert!(results("1") == results("cpu"));
    });
}

#[test]
fn a_watchdog_ends_no_call_in_a_gpus_memory() {
    Setup { has_watchdog: true, ..Setup::gpus(1) }
        .test(|| jobs::long_calls_are_right(&Gpu::open(0).unwrap(), 3_300_000));
}

#[test]
fn a_prepared_fill_goes_on_while_another_thread_compiles() {
    let cue = Cue::Dawdle { module: 1 };
    Setup::gpus(1).with(cue).test(|| {
        let gpu = Gpu::open(0).unwrap();
        let mut buffer = gpu.alloc(999).unwrap();
        gpu.fill(&floats(), 0, &mut buffer).unwrap();
        thread::scope(|scope| {
            let normals = Stream::new(Pcg32::new(1, 1), Normal::<f32>::standard());
            let gpu = &gpu;
            scope.spawn(move || gpu.prepare(&normals).unwrap());
            while Log::so_far().count(&Event::Cued(cue)) == 0 {
                thread::yield_now();
            }
            gpu.fill(&floats(), 7, &mut buffer).unwrap();
        });
        assert_same(&buffer.to_vec().unwrap(), &serial(&floats(), 7, 999), "meanwhile");
    });
}

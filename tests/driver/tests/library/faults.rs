//! GPUs that fail, or that give wrong values.

use parlcg::{Difference, ErrorKind, Gpu, Verifier};
use parlcg_tests::{assert_refused, assert_same, serial};
use stand_in::{Cue, Setup};

use crate::{JOBS, devices, floats};

const COUNT: u128 = 3_000_000;

/// Three GPUs, of which those in `faults` get the value at an index wrong.
fn corrupting(faults: &[(usize, u128)], once: bool) -> Setup {
    let cue = |&(gpu, index)| Cue::Corrupt { gpu, bits: floats().at(index).to_bits(), once };
    Setup { cues: faults.iter().map(cue).collect(), ..Setup::gpus(3) }
}

/// The first difference that these layouts show, in this order.
fn difference(layouts: [&str; 2]) -> Difference<f64> {
    let mut verifier = Verifier::new(&floats(), 0..COUNT).unwrap();
    layouts.iter().find_map(|it| verifier.run(&devices(it)).unwrap().difference).unwrap()
}

#[test]
fn the_layout_at_fault_is_named_whichever_runs_first() {
    corrupting(&[(1, 2_222_222)], false).test(|| {
        let right = floats().at(2_222_222);
        for layouts in [["1", "2"], ["2", "1"], ["2", "cpu"]] {
            let Difference { devices, index, exact, expected, found, .. } = difference(layouts);
            assert_eq!((devices.to_string(), index), ("cuda:0,cuda:1".into(), 2_222_222));
            assert_eq!((exact, expected), (true, right));
            assert_eq!(found.map(f64::to_bits), Some(right.to_bits() ^ 1));
        }
    });
}

#[test]
fn layouts_that_are_wrong_alike_fail_a_spot_check() {
    corrupting(&[(0, COUNT - 1), (1, COUNT - 1)], false).test(|| {
        assert_eq!(difference(["cuda:0", "cuda:1"]).index, COUNT - 1);
    });
}

#[test]
fn a_crash_ends_each_job_and_spares_the_other_gpus() {
    Setup::gpus(3).with(Cue::Crash { gpu: 1, kernel: 0 }).test(|| {
        for job in JOBS {
            let error = job(&devices("cuda:0,cuda:1,cpu")).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Device);
            assert!(error.to_string().starts_with("cuda:1: "), "{error}");
            job(&devices("cuda:0,cuda:2")).unwrap();
        }
    });
}

#[test]
fn a_crash_delivers_no_wrong_chunk() {
    Setup::gpus(2).with(Cue::Crash { gpu: 1, kernel: 2 }).test(|| {
        let mut due = 0;
        let ended = devices("2").for_each_chunk(&floats(), .., |first, values| {
            assert_eq!(first, due);
            assert_same(values, &serial(&floats(), first, values.len()), first);
            due += values.len() as u128;
        });
        assert_refused(ended, "illegal memory access");
    });
}

#[test]
fn a_gpu_works_on_after_running_out_of_memory() {
    Setup { memory: 100 << 20, ..Setup::gpus(1) }.test(|| {
        let gpu = Gpu::open(0).unwrap();
        assert_refused(gpu.alloc::<f64>(usize::MAX), "out of memory");
        let hoard = gpu.alloc::<u32>(24 << 20).unwrap();
        assert_refused(
            devices("1").for_each_chunk(&floats(), 0..COUNT, |_, _| ()),
            "out of memory",
        );
        drop(hoard);
        JOBS.iter().for_each(|job| _ = job(&devices("1")).unwrap());
    });
}

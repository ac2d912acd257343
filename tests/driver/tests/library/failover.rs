//! Jobs that go on when a GPU fails, and those that must not.

use std::sync::atomic::{AtomicUsize, Ordering};

use parlcg::{Cpu, Device, Error, Verifier};
use parlcg_tests::{assert_refused, assert_same, jobs, serial};
use stand_in::{Cue, Log, Setup};

use crate::{JOBS, devices, floats, heeded};

/// Four GPUs, of which each in `crashes` fails at the kernel of that number.
fn crashing(crashes: &[(usize, usize)]) -> Setup {
    let cues = crashes.iter().map(|&(gpu, kernel)| Cue::Crash { gpu, kernel }).collect();
    Setup { cues, ..Setup::gpus(4) }
}

/// Several chunks for each GPU, so that some are in flight or waiting when one fails.
fn assert_each_chunk_comes_once(lost: &[&str]) {
    const COUNT: u128 = 20_000_000;
    let ((all, warnings), prepared) = (heeded(devices("all")), AtomicUsize::new(0));
    let mut due = 0;
    let prepare = |_, values: &[f64]| prepared.fetch_add(values.len(), Ordering::Relaxed);
    let consume = |first, values: &[f64], _| {
        assert_eq!(first, due);
        assert_same(values, &serial(&floats(), first, values.len()), first);
        due += values.len() as u128;
        Ok::<_, Error>(())
    };
    all.pipeline(&floats(), 0..COUNT, prepare, consume).unwrap();
    assert_eq!((due, prepared.into_inner() as u128), (COUNT, COUNT));
    let mut warned_of = Vec::from_iter(warnings().iter().map(|it| it[.."cuda:0".len()].to_owned()));
    warned_of.sort();
    assert_eq!(warned_of, lost);
}

#[test]
fn the_others_make_a_lost_gpus_chunks() {
    crashing(&[(0, 0), (2, 1)]).test(|| assert_each_chunk_comes_once(&["cuda:0", "cuda:2"]));
}

#[test]
fn the_cpu_makes_the_chunks_once_no_gpu_is_left() {
    crashing(&[(0, 1), (1, 0), (2, 2), (3, 3)])
        .test(|| assert_each_chunk_comes_once(&["cuda:0", "cuda:1", "cuda:2", "cuda:3"]));
}

/// The others have lent out all their buffers by the time that it fails.
#[test]
fn workers_that_wait_for_a_gpu_are_woken_when_it_fails() {
    let setup = crashing(&[(0, 0)]).with(Cue::Stall { gpu: 0, kernel: 0 });
    setup.test(|| assert_each_chunk_comes_once(&["cuda:0"]));
}

#[test]
fn a_long_fill_survives_a_crash() {
    crashing(&[(1, 0), (3, 0)]).test(|| {
        jobs::a_fill_of_many_parts_equals_the_serial_run(&[devices("all").on_warning(|_| ())]);
    });
}

#[test]
fn devices_that_were_named_fail_over_only_if_asked() {
    crashing(&[(1, 0)]).test(|| {
        for layout in ["2", "gpu:2", "7", "cuda:1", "cuda:1,cpu"] {
            let (lenient, warnings) = heeded(devices(layout).with_failover(true));
            for job in JOBS {
                assert_eq!(job(&lenient).unwrap(), job(&devices("cpu")).unwrap(), "{layout}");
                assert_refused(job(&devices(layout)), "cuda:1: ");
            }
            let [warning] = &warnings()[..] else { panic!("{layout}: {:?}", warnings()) };
            assert!(warning.starts_with("cuda:1: ") && warning.contains("illegal memory access"));
        }
    });
}

#[test]
fn the_callers_code_is_never_replayed_and_a_verifier_hides_nothing() {
    crashing(&[(1, 0)]).test(|| {
        let (all, warnings) = heeded(devices("all").with_failover(true));
        assert_refused(all.fold(&floats(), 0..999, |_| Ok(()), |(), _| Ok(())), "cuda:1: ");
        assert_refused(all.split(0..999, |_| Ok(()), |(), _| Ok(())), "cuda:1: ");
        assert_refused(all.split_slice(&mut [0; 9], |_| Ok(()), |(), _, _| Ok(())), "cuda:1: ");
        assert_refused(Verifier::new(&floats(), 0..999).unwrap().run(&all), "cuda:1: ");
        assert_eq!(warnings(), [""; 0]);
    });
}

#[test]
fn a_gpu_that_was_full_is_tried_again() {
    Setup { memory: 100 << 20, ..Setup::gpus(1) }.test(|| {
        let (all, warnings) = heeded(devices("all"));
        let hoard = parlcg::Gpu::open(0).unwrap().alloc::<u32>(99 << 18).unwrap();
        for job in JOBS {
            assert_eq!(job(&all).unwrap(), job(&devices("cpu")).unwrap());
        }
        assert!(
            matches!(&warnings()[..], [it] if it.contains("out of memory")),
            "{:?}",
            warnings()
        );
        assert_eq!(Log::so_far().gpus_by_thread().len(), 0);
        drop(hoard);
        JOBS[0](&all).unwrap();
        assert_eq!(Log::so_far().gpus_by_thread(), [[0]]);
    });
}

/// The devices that `auto` gives a long `split` or `fold`, whose workers end it as they start.
fn chosen(by_fold: bool) -> (Vec<Device>, Vec<String>) {
    let (auto, warnings) = heeded(devices("auto").with_cpu(Cpu::new().with_threads(1).unwrap()));
    let started = std::sync::Mutex::new(Vec::new());
    let stop = |worker: &parlcg::Worker| {
        started.lock().unwrap().push(worker.device());
        Err::<(), _>(Error::other("enough"))
    };
    let ended = match by_fold {
        true => auto.fold(&floats(), .., stop, |(), _| Ok(())),
        false => auto.split(0..u64::MAX, stop, |(), _| Ok(())),
    };
    assert_refused(ended, "enough");
    let mut started = started.into_inner().unwrap();
    started.sort();
    (started, warnings())
}

#[test]
fn auto_leaves_out_a_gpu_without_room_for_a_chunk() {
    Setup::gpus(4).with(Cue::Crowd { gpu: 2, free: 500 << 20 }).test(|| {
        let (devices, warnings) = chosen(true);
        assert_eq!(devices, [0, 1, 3].map(Device::Gpu));
        assert!(matches!(&warnings[..], [it] if it.starts_with("cuda:2: out of memory: 499 MiB")));
        assert_eq!(chosen(false), ([0, 1, 2, 3].map(Device::Gpu).into(), vec![]));
    });
}

#[test]
fn auto_leaves_out_a_gpu_that_has_died_or_is_another_processes() {
    crashing(&[(1, 0)]).with(Cue::Exclude { gpu: 3 }).test(|| {
        assert_refused(JOBS[0](&devices("cuda:1")), "illegal memory access");
        for by_fold in [true, false] {
            let (devices, warnings) = chosen(by_fold);
            assert_eq!(devices, [0, 2].map(Device::Gpu));
            let [dead, taken] = &warnings[..] else { panic!("{warnings:?}") };
            assert!(dead.starts_with("cuda:1: ") && dead.contains("illegal memory access"));
            assert!(taken.starts_with("cuda:3: ") && taken.contains("exclusive mode"));
        }
    });
}

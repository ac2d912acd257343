//! A host program that resets the context, as `cudaDeviceReset` does.

use cudarc::driver::sys;
use parlcg::{Gpu, Normal, Pcg32, Stream};
use parlcg_tests::{assert_refused, assert_same, serial};
use stand_in::{Cue, Setup};

use crate::{JOBS, devices, floats};

/// The next call of the CUDA runtime `retains` the context again.
fn reset(retains: bool) {
    // SAFETY: these calls take no memory but the handle's, and nothing is queued.
    unsafe {
        sys::cuDevicePrimaryCtxReset_v2(0).result().unwrap();
        if retains {
            sys::cuDevicePrimaryCtxRetain(&mut std::ptr::null_mut(), 0).result().unwrap();
        }
    }
}

#[test]
fn jobs_give_the_same_values_after_a_reset() {
    Setup::gpus(1).test(|| {
        let normals = Stream::new(Pcg32::new(1, 1), Normal::<f64>::standard());
        for retains in [true, false, true] {
            let mut values = Vec::<f64>::new();
            devices("1").for_each_chunk(&normals, 0..999, |_, chunk| values.extend(chunk)).unwrap();
            assert_same(&values, &serial(&normals, 0, 999), "in a new context");
            JOBS.iter().for_each(|job| _ = job(&devices("2")).unwrap());
            reset(retains);
        }
    });
}

/// The stand-in gives out the same addresses again, so a stale one is another buffer's.
#[test]
fn what_was_made_before_a_reset_is_refused_and_frees_nothing() {
    Setup::gpus(1).test(|| {
        let old = Gpu::open(0).unwrap();
        let mut stale = old.alloc::<f64>(9).unwrap();
        let kernel = old.load_kernel(".visible .entry mine() { ret; }", "mine").unwrap();
        reset(true);
        let fresh = Gpu::open(0).unwrap().upload(&[7.0; 9]).unwrap();
        assert_eq!(fresh.address(), stale.address());

        assert_refused(old.fill(&floats(), 0, &mut stale), "context was reset");
        assert_refused(old.alloc::<f64>(9), "open the GPU again");
        assert_refused(stale.to_vec(), "context was reset");
        // SAFETY: the kernel takes nothing.
        assert_refused(unsafe { kernel.launch(1, 32, &[]) }, "context was reset");
        drop((stale, kernel, old));
        assert_same(&fresh.to_vec().unwrap(), &[7.0; 9], "after the stale buffer has gone");
    });
}

#[test]
fn a_reset_revives_a_gpu_that_has_crashed() {
    Setup::gpus(1).with(Cue::Crash { gpu: 0, kernel: 0 }).test(|| {
        let error = JOBS[0](&devices("1")).unwrap_err();
        assert_eq!(error.cuda_code(), Some(700), "{error}");
        reset(false);
        JOBS[0](&devices("1")).unwrap();
    });
}

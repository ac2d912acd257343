//! Resetting the context would ruin the other tests' work, so this is a program of its own:
//! `cargo test -p parlcg-tests --test gpu-reset -- --ignored`.
#![allow(unsafe_code)]

use cudarc::driver::sys;
use parlcg::{Devices, Gpu, Normal, Pcg64Dxsm, Stream, prelude::*};
use parlcg_tests::{assert_refused, assert_same, serial};

#[test]
#[ignore = "needs a GPU"]
fn nothing_outlives_its_context() {
    let normals = Stream::new(Pcg64Dxsm::seed_from_u64(1), Normal::<f64>::standard());
    let (devices, expected) = ("cuda:0".parse::<Devices>().unwrap(), serial(&normals, 0, 100_000));
    let check = || {
        let mut values = Vec::<f64>::new();
        devices.for_each_chunk(&normals, 0..100_000, |_, chunk| values.extend(chunk)).unwrap();
        assert_same(&values, &expected, "in chunks");
    };
    for retains in [true, false, true] {
        check();
        let old = Gpu::open(0).unwrap();
        let mut stale = old.alloc(100_000).unwrap();
        // SAFETY: these calls take no memory but the handle's, and nothing is queued.
        unsafe {
            sys::cuDevicePrimaryCtxReset_v2(0).result().unwrap();
            if retains {
                sys::cuDevicePrimaryCtxRetain(&mut std::ptr::null_mut(), 0).result().unwrap();
            }
        }
        assert_refused(old.fill(&normals, 0, &mut stale), "context was reset");
        let gpu = Gpu::open(0).unwrap();
        let mut fresh = gpu.alloc(100_000).unwrap();
        assert_refused(stale.to_vec(), "context was reset");
        drop((stale, old));
        gpu.fill(&normals, 0, &mut fresh).unwrap();
        assert_same(&fresh.to_vec().unwrap(), &expected, "in a buffer");
    }
    check();
}

//! Launches long enough to stage the normal's table, which the pinned ranges are not.

use parlcg::ValueType::{F32, F64};
use parlcg::{Cpu, Devices, Float};
use parlcg_tests::{Case, Subject, assert_same, with_stream};
use rayon::prelude::*;

use crate::first_gpu_alone;

const COUNT: u64 = 1 << 24;

fn cases() -> Vec<Case> {
    Subject::named("pcg64dxsm", 5).cases()
}

#[test]
#[ignore = "needs a GPU"]
fn huge_ranges_of_every_distribution_have_the_cpus_checksum() {
    cases().par_iter().for_each(|case| {
        with_stream!(case, stream => {
            let checksum = |devices: Devices| devices.checksum(&stream, 0..COUNT.into()).unwrap();
            assert_eq!(checksum(first_gpu_alone()), checksum(Cpu::new().into()), "{case}");
        });
    });
}

#[test]
#[ignore = "needs a GPU"]
fn huge_sums_of_every_distribution_are_the_cpus_or_refused_alike() {
    fn check<T: Float>(case: &Case) {
        let sums = |devices: Devices| {
            let mut sums = vec![0.0; 1 << 10];
            devices.sums(&case.stream::<T>(), 0, COUNT >> 10, &mut sums).map(|()| sums)
        };
        match (sums(first_gpu_alone()), sums(Cpu::new().into())) {
            (Ok(found), Ok(expected)) => assert_same(&found, &expected, case),
            (found, expected) => assert_eq!(found.is_ok(), expected.is_ok(), "{case}"),
        }
    }
    cases().par_iter().for_each(|case| match case.value_type {
        F32 => check::<f32>(case),
        F64 => check::<f64>(case),
        _ => {}
    });
}

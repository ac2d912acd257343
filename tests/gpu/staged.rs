//! Launches long enough to stage the normal's table, to defer attempts or to table counts, which the
//! pinned ranges are not.

use parlcg::ValueType::{F32, F64};
use parlcg::prelude::*;
use parlcg::{Binomial, Cpu, Devices, Distribution, Float, Items, Key, Pcg64Dxsm, Poisson, Stream};
use parlcg_tests::{Case, Example, Subject, assert_same, jobs, with_stream};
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
fn long_fills_defer_failed_attempts() {
    let mut cases = cases();
    for family in Subject::of_each_family() {
        cases.extend([F32, F64].map(|it| family.case(it, Example::reals("gamma", &[0.5, 2.0]))));
    }
    jobs::deferred_values_are_right(&crate::gpu(), cases);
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

#[test]
#[ignore = "needs a GPU"]
fn huge_runs_of_counts_are_the_cpus_by_their_tables() {
    const COUNT: usize = 1 << 26;
    fn check<D: Distribution + Copy + std::fmt::Debug>(counts: D) {
        let (gpu, cpu) = (crate::gpu(), Devices::from(Cpu::new()));
        let (mut buffer, mut expected) =
            (gpu.alloc(COUNT).unwrap(), vec![D::Value::default(); COUNT]);
        let stream = Stream::new(Pcg64Dxsm::seed_from_u64(5), counts);
        gpu.fill(&stream, 7, &mut buffer).unwrap();
        cpu.fill(&stream, 7, &mut expected).unwrap();
        assert_same(&buffer.to_vec().unwrap(), &expected, format!("{counts:?}"));

        let items = || Items::new(Key::new(5), 0..COUNT as u64);
        gpu.draw(&mut items(), &counts, &mut buffer).unwrap();
        cpu.draw(&mut items(), &counts, &mut expected).unwrap();
        assert_same(&buffer.to_vec().unwrap(), &expected, format!("items of {counts:?}"));
    }
    for mean in [0.0, 15.9, 16.0, 1e5] {
        check(Poisson::<u32>::new(mean).unwrap());
    }
    for (n, p) in [(20, 0.9), (1000, 0.3), (40, 0.55)] {
        check(Binomial::<i64>::new(n, p).unwrap());
    }
    check(Binomial::<i32>::new(9, 0.7).unwrap());
}

//! The modules that the host cuts from the PTX.

use parlcg::{Gpu, Normal, Pcg32, Stream, Value};
use parlcg_tests::{Case, Subject, assert_same, jobs, pinned, serial, with_stream};
use stand_in::Setup;

use crate::devices;

/// The stand-in takes each code path from the PTX, so a constant in the wrong place shows here.
#[test]
fn the_pinned_checksums_hold() {
    Setup::gpus(1).test(|| {
        pinned::assert_reproduced(|case, first| {
            let range = first..first + pinned::COUNT as u128;
            with_stream!(case, stream => devices("1").checksum(&stream, range).unwrap().into())
        });
    });
}

/// Every sampler in every kind of kernel, and every family with every pair of widths.
#[test]
#[ignore = "needs ptxas"]
fn every_kind_of_module_assembles() {
    fn run_each_job<T: Value>(case: &Case, stream: &Stream<T>) {
        Gpu::open(0).unwrap().prepare(stream).unwrap();
        let mut values = [T::default(); 3];
        devices("1").gather(stream, &[1], 3, &mut values).unwrap();
        assert_same(&values, &serial(stream, 3, 3), case);
        // Some distributions refuse these jobs, which then need no kernel.
        let _ = devices("1").stats(stream, 0..9);
        let _ = match T::TYPE {
            parlcg::ValueType::F32 => devices("1").sums(&case.stream::<f32>(), 0, 3, &mut [0.0]),
            parlcg::ValueType::F64 => devices("1").sums(&case.stream::<f64>(), 0, 3, &mut [0.0]),
            _ => Ok(()),
        };
    }
    Setup { assembles: true, ..Setup::gpus(2) }.test(|| {
        let families = Subject::of_each_family();
        let is_cheap = |case: &Case| case.example.sampler(case.value_type).profile().is_cheap;
        let of_other_families = families[1..].iter().flat_map(Subject::cases).filter(is_cheap);
        for case in families[0].cases().into_iter().chain(of_other_families).chain(Case::sample()) {
            with_stream!(case, stream => run_each_job(&case, &stream));
        }
        jobs::items_draw_in_a_gpus_memory(&Gpu::open(0).unwrap());
        jobs::choices_are_made_in_a_gpus_memory(&Gpu::open(0).unwrap());
        jobs::rows_of_weights_choose_in_a_gpus_memory(&Gpu::open(0).unwrap());
        jobs::a_gpus_table_of_weights_is_the_hosts(&Gpu::open(0).unwrap(), 60_001);
        jobs::parameters_vary_in_a_gpus_memory(&Gpu::open(0).unwrap());
        // This GPU has room for only part of the table.
        Gpu::open(1)
            .unwrap()
            .prepare(&Stream::new(Pcg32::new(1, 1), Normal::<f32>::standard()))
            .unwrap();
    });
}

//! Values made in buffers on the GPU.

use parlcg::ValueType::{F32, F64, U32, U64};
use parlcg::{Stream, Sum, Value};
use parlcg_tests::jobs::{FAR, halves};
use parlcg_tests::{
    Case, Example, Subject, assert_refused, assert_same, pinned, serial, with_stream,
};

use crate::{first_gpu_alone, gpu};

fn filled<T: Value>(stream: &Stream<T>, first: u128, count: usize) -> Vec<T> {
    let mut buffer = gpu().alloc(count).unwrap();
    gpu().fill(stream, first, &mut buffer).unwrap();
    buffer.to_vec().unwrap()
}

fn assert_fills_as_the_cpu_does(case: &Case, (offset, stride): (u128, u128), count: usize) {
    with_stream!(case, stream => {
        let stream = stream.strided(offset, stride).unwrap();
        let context = format_args!("{case}, {count} from {offset} by {stride}");
        assert_same(&filled(&stream, 0, count), &serial(&stream, 0, count), context);
    });
}

#[test]
#[ignore = "needs a GPU"]
fn the_pinned_checksums_hold() {
    pinned::assert_reproduced(|case, first| {
        let range = first..first + pinned::COUNT as u128;
        with_stream!(case, stream => first_gpu_alone().checksum(&stream, range).unwrap().into())
    });
}

#[test]
#[ignore = "needs a GPU"]
fn strides_and_far_offsets_equal_the_cpu() {
    let walks = [(u128::MAX - 5_000, 1), ((1 << 100) + 1, 1), (1, 2), (FAR, 3), (2, 1 << 100)];
    for case in Case::sample() {
        for walk in walks {
            assert_fills_as_the_cpu_does(&case, walk, 5_001);
        }
    }
}

/// The modulus is data, so these take few kernels.
#[test]
#[ignore = "needs a GPU"]
fn lcgs_of_every_size_equal_the_cpu() {
    let binary = (1..=128).map(|bits| Subject::binary((u128::MAX / 3) >> (128 - bits), 1, bits, 1));
    let moduli = (3..=64).flat_map(|bits| [(1 << (bits - 1)) + 1, (1 << bits) - 2]);
    for subject in binary.chain(moduli.map(|m| Subject::modular(m - m / 3, m - 1, m, m - 1))) {
        let cases =
            [U32, U64, F32, F64].map(|value_type| subject.case(value_type, Example::standard()));
        for case in cases.iter().chain([&subject.native()]) {
            assert_fills_as_the_cpu_does(case, (0, 1), 301);
        }
    }
}

/// A long fill reads the normal's table from shared memory, and the rarest pieces from global.
/// A uniform float is made through a subnormal one.
#[test]
#[ignore = "needs a GPU"]
fn every_octave_of_both_tails_equals_the_cpu_in_short_fills_and_long() {
    for (value_type, width) in [(F32, 32), (F64, 64)] {
        for (shift, count) in (0..width).step_by(9).flat_map(|it| [(it, 4_001), (it, 3 << 20)]) {
            let counter = Subject::crossing_zero(width, shift, 2_000);
            for example in
                [Example::standard(), Example::normal(0.0, 1.0), Example::exponential(1.0)]
            {
                assert_fills_as_the_cpu_does(&counter.case(value_type, example), (0, 1), count);
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn long_fills_of_normals_equal_the_cpu() {
    for subject in Subject::of_each_family() {
        for (value_type, mean, offset) in [(F32, 0.0, 0), (F32, 0.0, 1), (F64, 2.5, 0)] {
            let case = subject.case(value_type, Example::normal(mean, 1.0));
            assert_fills_as_the_cpu_does(&case, (offset, 1), (3 << 20) + 3);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_gather_on_the_gpu_gives_each_id_its_values() {
    let (gpu, stream) = (gpu(), halves());
    for (count, width) in [(0, 3), (3, 0), (1, 1), (600_001, 3), (301, 1_001)] {
        let ids: Vec<u64> = (0..count).map(|n: u64| n.reverse_bits() >> (n % 60)).collect();
        let row = |&id: &u64| (0..width).map(move |at| u128::from(id) * width + at);
        let expected: Vec<_> = ids.iter().flat_map(row).map(|index| stream.at(index)).collect();
        let mut values = gpu.alloc(expected.len()).unwrap();
        gpu.gather(&stream, &gpu.upload(&ids).unwrap(), width as usize, &mut values).unwrap();
        assert_same(&values.to_vec().unwrap(), &expected, format_args!("{count} of {width}"));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn sums_on_the_gpu_are_exact() {
    let gpu = gpu();
    for example in [Example::standard(), Example::normal(0.0, 1.0)] {
        let stream = Subject::named("pcg64dxsm", 3).case(F32, example).stream::<f32>();
        let values = serial(&stream, FAR, 1 << 24);
        let shapes = [(5, 0), (1, 600_001), (63, 257), (64, 255), (1_000, 16_001), (1 << 24, 1)];
        for (terms, count) in shapes {
            let exact =
                |run: &[f32]| run.iter().map(|&x| f64::from(x)).sum::<Sum>().value().unwrap();
            let expected: Vec<_> = values.chunks(terms).take(count).map(exact).collect();
            let mut sums = gpu.alloc(count).unwrap();
            gpu.sums(&stream, FAR, terms as u64, &mut sums).unwrap();
            assert_same(&sums.to_vec().unwrap(), &expected, format_args!("{count} of {terms}"));
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn bad_requests_are_refused_and_leave_the_gpu_working() {
    let (gpu, floats) = (gpu(), Subject::mmix(1).case(F64, Example::standard()).stream::<f64>());
    let mut buffer = gpu.alloc(2).unwrap();
    assert_refused(gpu.fill(&floats, u128::MAX, &mut buffer), "past the last index");
    assert_refused(gpu.sums(&floats, 0, (1 << 24) + 1, &mut buffer), "use Devices::sums");
    let ids = gpu.upload(&[1]).unwrap();
    assert_refused(gpu.gather(&floats, &ids, 3, &mut buffer), "the output holds 2");
    let foreign = |worker: &parlcg::Worker| worker.gpu().unwrap().alloc::<f64>(2);
    let mut foreign = first_gpu_alone().split(0..1, foreign, |_, _| Ok(())).unwrap();
    assert_refused(gpu.fill(&floats, 0, &mut foreign[0]), "another GPU or worker");
    assert_same(&filled(&floats, 0, 2), &serial(&floats, 0, 2), "afterwards");
}

#[test]
#[ignore = "needs a GPU"]
fn items_draw_in_a_gpus_memory() {
    parlcg_tests::jobs::items_draw_in_a_gpus_memory(&gpu());
}

#[test]
#[ignore = "needs a GPU"]
fn items_draw_from_their_own_steps_in_a_gpus_memory() {
    parlcg_tests::jobs::items_draw_from_their_own_steps_in_a_gpus_memory(&gpu());
}

#[test]
#[ignore = "needs a GPU"]
fn rows_of_weights_choose_in_a_gpus_memory() {
    parlcg_tests::jobs::rows_of_weights_choose_in_a_gpus_memory(&gpu());
}

#[test]
#[ignore = "needs a GPU"]
fn choices_are_made_in_a_gpus_memory() {
    parlcg_tests::jobs::choices_are_made_in_a_gpus_memory(&gpu());
}

#[test]
#[ignore = "needs a GPU"]
fn huge_tables_of_weights_are_the_hosts() {
    for count in [60_001, 600_001, (1 << 24) + 300_001] {
        parlcg_tests::jobs::a_gpus_table_of_weights_is_the_hosts(&gpu(), count);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn parameters_vary_in_a_gpus_memory() {
    parlcg_tests::jobs::parameters_vary_in_a_gpus_memory(&gpu());
}

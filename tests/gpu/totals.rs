//! Exact sums, tallies and functions of values in a GPU's memory.

use parlcg::{Cpu, Normal, Pcg32, Stream};
use parlcg_tests::{functions, serial, tallies, totals};

use crate::gpu;

#[test]
#[ignore = "needs a GPU"]
fn a_total_is_exact() {
    totals::floats_add_exactly(&gpu());
    totals::integers_add_exactly(&gpu());
    totals::extreme_terms_are_kept_or_reported(&gpu());
}

#[test]
#[ignore = "needs a GPU"]
fn a_total_of_part_of_a_buffer_on_the_default_stream_is_the_cpus() {
    let normals = Stream::new(Pcg32::new(1, 1), Normal::<f64>::standard());
    let values = serial(&normals, 0, 50_000_003);
    let (buffer, inner) = (gpu().upload(&values).unwrap(), &values[1..values.len() - 1]);
    // SAFETY: the values lie within the buffer, whose upload is done.
    let sum = unsafe {
        gpu().exact_sum_raw::<f64>(buffer.address() + 8, inner.len(), std::ptr::null_mut())
    };
    assert_eq!(sum.unwrap().value(), Cpu::new().exact_sum(inner).unwrap().value());
}

#[test]
#[ignore = "needs a GPU"]
fn a_huge_total_takes_several_launches() {
    let values: Vec<u32> = (0..(1 << 31) + 1_001).collect();
    let (sum, count) =
        (gpu().exact_sum(&gpu().upload(&values).unwrap()).unwrap(), values.len() as u64);
    assert_eq!((sum.value(), sum.terms()), (Ok((count * (count - 1) / 2) as f64), count));
}

#[test]
#[ignore = "needs a GPU"]
fn functions_and_directions_are_the_hosts() {
    let gpu = gpu();
    functions::arrays_on_a_gpu_give_what_numbers_do(&gpu, 3_000_000);
}

#[test]
#[ignore = "needs a GPU"]
fn a_tally_is_exact() {
    let gpu = gpu();
    tallies::cells_are_exact(&tallies::on_gpu(&gpu), 100_000);
    tallies::carries_pass_through_every_word(&tallies::on_gpu(&gpu));
    tallies::bad_terms_spoil_the_values(&tallies::on_gpu(&gpu));
    tallies::rounding_never_shows(&tallies::on_gpu(&gpu));
}

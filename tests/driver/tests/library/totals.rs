//! Exact sums, tallies and functions of values in a GPU's memory.

use parlcg::Gpu;
use parlcg_tests::{assert_refused, functions, tallies, totals};
use stand_in::Setup;

#[test]
fn a_total_is_exact() {
    Setup::gpus(2).test(|| {
        let gpu = Gpu::open(1).unwrap();
        totals::floats_add_exactly(&gpu);
        totals::integers_add_exactly(&gpu);
        totals::extreme_terms_are_kept_or_reported(&gpu);
    });
}

#[test]
fn a_total_of_another_gpus_buffer_is_refused() {
    Setup::gpus(2).test(|| {
        let buffer = Gpu::open(0).unwrap().upload(&[1.0]).unwrap();
        assert_refused(Gpu::open(1).unwrap().exact_sum(&buffer), "belongs to another GPU");
    });
}

#[test]
#[ignore = "needs ptxas"]
fn the_kernels_of_totals_assemble() {
    Setup { assembles: true, ..Setup::gpus(1) }.test(|| {
        totals::integers_add_exactly(&Gpu::open(0).unwrap());
        totals::extreme_terms_are_kept_or_reported(&Gpu::open(0).unwrap());
        functions::arrays_on_a_gpu_give_what_numbers_do(&Gpu::open(0).unwrap(), 3);
        tallies::rounding_never_shows(&tallies::on_gpu(&Gpu::open(0).unwrap()));
    });
}

#[test]
fn functions_and_directions_are_the_hosts() {
    Setup::gpus(1).test(|| {
        let gpu = Gpu::open(0).unwrap();
        functions::arrays_on_a_gpu_give_what_numbers_do(&gpu, 600);
    });
}

#[test]
fn a_tally_is_exact() {
    Setup::gpus(1).test(|| {
        let gpu = Gpu::open(0).unwrap();
        tallies::cells_are_exact(&tallies::on_gpu(&gpu), 500);
        tallies::carries_pass_through_every_word(&tallies::on_gpu(&gpu));
        tallies::bad_terms_spoil_the_values(&tallies::on_gpu(&gpu));
        tallies::rounding_never_shows(&tallies::on_gpu(&gpu));
    });
}

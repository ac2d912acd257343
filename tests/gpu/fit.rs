//! A billion values of each distribution against `statrs`.

use parlcg_tests::fit::{self, Fit};
use rayon::prelude::*;

use crate::first_gpu_alone;

const COUNT: u64 = 1_000_000_000;

#[test]
#[ignore = "needs a GPU"]
fn a_huge_sample_fits_each_distribution() {
    let misfit = |fit: &Fit| fit.test(&first_gpu_alone(), COUNT).err();
    assert_eq!(fit::all().par_iter().filter_map(misfit).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "needs a GPU"]
fn a_huge_sample_shows_a_bias_of_one_in_ten_thousand() {
    assert!(Fit::bernoulli(0.3001, 0.3).test(&first_gpu_alone(), COUNT).is_err());
}

//! Each distribution against `statrs`.

use parlcg::Cpu;
use parlcg_tests::fit::{self, Fit};

const COUNT: u64 = 1_000_000;

#[test]
fn values_fit_their_distributions() {
    let misfit = |fit: &Fit| fit.test(&Cpu::new().into(), COUNT).err();
    assert_eq!(Vec::from_iter(fit::all().iter().filter_map(misfit)), [""; 0]);
}

#[test]
fn a_bias_of_three_in_a_thousand_shows() {
    assert!(Fit::bernoulli(0.303, 0.3).test(&Cpu::new().into(), COUNT).is_err());
}

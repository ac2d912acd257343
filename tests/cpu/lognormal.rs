//! The log-normal distribution, and the exponential function behind it.

use parlcg::ValueType::F64;
use parlcg::{Devices, Float, LogNormal, Pcg64Dxsm, Stream, Sum, prelude::*};
use parlcg_tests::reference::{self, Precision};
use parlcg_tests::{Example, Subject, assert_refused, assert_same, bits, serial};
use statrs::distribution::ContinuousCDF;

/// With no spread, every value is e^mean.
fn exp<F: Float>(x: F) -> F {
    Pcg64Dxsm::seed_from_u64(1).draw(&LogNormal::new(x, F::default()).unwrap())
}

/// From where the result is 0, through the subnormal numbers, to where it is infinite.
fn assert_exp_is_right<F: Float + Precision>(reach: f64, oracle: fn(F) -> F) {
    let evenly = (-400_000..=400_000).map(|step| f64::from(step) * reach / 400_000.0);
    for x in evenly.chain([1e-30, -1e-30, 1e30, -1e30]).map(F::from_f64) {
        assert_eq!(bits(exp(x)), bits(reference::exp(x)), "{x}");
        assert!(bits(exp(x)).abs_diff(bits(oracle(x))) <= 1, "{x}: {}, not {}", exp(x), oracle(x));
    }
}

#[test]
fn exp_is_within_one_place_of_libms_and_has_the_bits_of_the_reference() {
    assert_exp_is_right::<f64>(760.0, libm::exp);
    assert_exp_is_right::<f32>(110.0, |x| libm::exp(x.into()) as f32);
    assert_eq!((exp(0.0), exp(f64::MAX), exp(f64::MIN)), (1.0, f64::INFINITY, 0.0));
}

#[test]
fn values_fit_the_distribution() {
    const COUNT: usize = 1_000_000;
    let stream = Stream::new(Pcg64Dxsm::seed_from_u64(5), LogNormal::new(0.3, 1.7).unwrap());
    let (mut values, law) =
        (serial(&stream, 0, COUNT), statrs::distribution::LogNormal::new(0.3, 1.7).unwrap());
    values.sort_by(f64::total_cmp);
    let gap = |(rank, &x): (usize, &f64)| (law.cdf(x) - (rank as f64 + 0.5) / COUNT as f64).abs();
    // Kolmogorov and Smirnov's bound for a chance of 1 in 1,000.
    assert!(values.iter().enumerate().map(gap).fold(0.0, f64::max) < 1.95 / (COUNT as f64).sqrt());
}

#[test]
fn bad_parameters_are_refused() {
    assert_refused(LogNormal::new(0.0, -1.0), "sigma is -1");
    assert_refused(LogNormal::new(f64::NAN, 1.0), "the mean is NaN");
    assert_refused(LogNormal::new(0.0, f32::INFINITY), "sigma is inf");
}

#[test]
fn sums_and_stats_are_right_or_refused() {
    let stream = |sigma| {
        Subject::mmix(1).case(F64, Example::reals("lognormal", &[0.0, sigma])).stream::<f64>()
    };
    let (devices, mut sum) = (Devices::default(), [0.0]);
    devices.sums(&stream(3.6), 0, 9_999, &mut sum).unwrap();
    let exact = serial(&stream(3.6), 0, 9_999).into_iter().sum::<Sum>().value().unwrap();
    assert_same(&sum, &[exact], "the heaviest tail that is added");
    assert_refused(devices.sums(&stream(3.7), 0, 9, &mut sum), "tail is so heavy");
    assert_refused(devices.stats(&stream(400.0), 0..999), "too large for f64");
}

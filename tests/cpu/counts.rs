//! The edges of the distributions of counts, and the hat that two of them reject from.

use parlcg::ValueType::I64;
use parlcg::{
    AnyDistribution, AnyStream, Bernoulli, Binomial, Geometric, Parameter, Pcg32, Poisson,
};
use parlcg_core::internal::{Plain, Sampler, Unit};
use parlcg_tests::assert_refused;
use parlcg_tests::reference::{self, HatConstants};
use rand::RngExt;

use crate::chance::Chance;
use crate::continuous::{assert_mean, assert_share, values};

fn at_both_ends<S: Sampler<Word = u64>>(sampler: S) -> [S::Value; 2] {
    [0, u64::MAX].map(|word| sampler.sample(word, &Plain(Unit::Truncated, &[])))
}

#[test]
fn certain_outcomes_are_certain() {
    assert_eq!(at_both_ends(Bernoulli::<i64>::new(0.0).unwrap()), [0, 0]);
    assert_eq!(at_both_ends(Bernoulli::<i64>::new(1.0).unwrap()), [1, 1]);
    assert_eq!(at_both_ends(Geometric::<i64>::new(1.0).unwrap()), [1, 1]);
    assert!(values(Poisson::<i64>::new(0.0)).iter().all(|&k| k == 0));
    for (n, p, count) in [(0, 0.3, 0), (u64::MAX, 0.0, 0), (u64::MAX, 1.0, u64::MAX)] {
        assert!(values(Binomial::<u64>::new(n, p)).iter().all(|&k| k == count), "{n}, {p}");
    }
}

#[test]
fn large_means_keep_their_variance_and_their_odd_counts() {
    let cases = [
        (values(Poisson::<i64>::new(800.0)), 800.0, 800.0),
        (values(Poisson::new(1e15)), 1e15, 1e15),
        (values(Binomial::new(2_000_000_000_000_000, 0.5)), 1e15, 5e14),
        (values(Geometric::new(1e-14)), 1e14, 1e28),
    ];
    for (counts, mean, variance) in cases {
        assert_mean(counts.iter().map(|&k| k as f64), mean);
        assert_mean(counts.iter().map(|&k| (k as f64 - mean).powi(2)), variance);
        assert_share(&counts, |k| k % 2 == 1, 0.5);
    }
}

#[test]
fn a_probability_that_vanishes_beside_one_still_counts() {
    let counts = values(Binomial::<i64>::new(1 << 62, 2f64.powi(-60)));
    assert_mean(counts.iter().map(|&k| k as f64), 4.0);
    assert_share(&counts, |k| k == 0, 0.018_315_638_89);
}

#[test]
fn a_type_takes_the_parameters_whose_counts_it_holds() {
    assert!(at_both_ends(Geometric::<i32>::new(2.1e-8).unwrap())[1] > 2_145_000_000);
    assert!(at_both_ends(Geometric::<u32>::new(1.05e-8).unwrap())[1] > 4_290_000_000);
    assert_refused(Geometric::<i32>::new(2.09e-8), "overflow i32: choose a wider type");
    assert_eq!(values(Binomial::<i32>::new(i32::MAX as u64, 1.0))[0], i32::MAX);
    assert_refused(Binomial::<i32>::new(1 << 31, 0.1), "overflow i32");
    assert_refused(Binomial::<i64>::new(1 << 63, 0.0), "overflow i64");
    assert_mean(values(Poisson::<u32>::new(4.29e9)).into_iter().map(f64::from), 4.29e9);
    assert_refused(Poisson::<u32>::new(4.294e9), "overflow u32");
}

#[test]
fn bad_parameters_are_refused() {
    assert_refused(Bernoulli::<i64>::new(1.5), "p is 1.5, but must be from 0.0 to 1.0");
    assert_refused(Geometric::<i64>::new(0.0), "p is 0.0, but must be from 1e-14 to 1.0");
    assert_refused(Poisson::<i64>::new(4e16), "the mean is 4e16");
    assert_refused(Poisson::<i64>::new(-1.0), "the mean is -1.0");
    assert_refused(Binomial::<i64>::new(9, f64::NAN), "p is NaN");
    assert_refused(Binomial::<i64>::new(1 << 62, 0.5), "n·min(p, 1 - p) is 2.3");
    let ns: [(Parameter, _); 3] = [
        ((-3).into(), "n is -3"),
        (2.5.into(), "2.5 is a float"),
        ((1i128 << 64).into(), "at most"),
    ];
    for (n, words) in ns {
        let binomial = AnyDistribution::new("binomial", [n, 0.5.into()]).unwrap();
        assert_refused(AnyStream::new(Pcg32::new(1, 1), &binomial, I64), words);
    }
}

#[test]
fn stirlings_error_falls_as_the_gamma_function_says() {
    assert!((reference::stirling(1.0) - (1.0 - std::f64::consts::TAU.ln() / 2.0)).abs() < 2e-16);
    for x in (1..100).map(f64::from) {
        let fall = reference::stirling(x) - reference::stirling(x + 1.0);
        assert!((fall - ((x + 0.5) * (1.0 / x).ln_1p() - 1.0)).abs() < 5e-16, "{x}");
    }
}

/// The counts within 12 standard deviations and their probabilities. p = 0 means Poisson's.
fn probabilities(mean: f64, p: f64) -> Vec<(f64, f64)> {
    let reach = 12.0 * mean.sqrt();
    let next = |&(k, weight): &(f64, f64)| {
        let weight = weight * (mean - k * p) / ((k + 1.0) * (1.0 - p));
        (k < mean + reach && weight > 0.0).then_some((k + 1.0, weight))
    };
    let weights =
        Vec::from_iter(std::iter::successors(Some(((mean - reach).floor().max(0.0), 1.0)), next));
    let total: f64 = weights.iter().map(|it| it.1).sum();
    weights.into_iter().map(|(k, weight)| (k, weight / total)).collect()
}

/// A fault of a percent at one count, for a few means, would escape any sample.
#[test]
fn the_hat_is_above_every_probability_and_the_squeeze_below() {
    let mut chance = Chance::new(14).0;
    for round in 0..60_000 {
        let octaves = if round % 1_000 == 0 { 26.0 } else { 8.0 };
        let mean = 16.0 * (octaves * chance.random::<f64>().powi(3)).exp2();
        let p = [0.0, 0.5, chance.random_range(0.0..0.5)][round % 3];
        let mean = if p == 0.0 { mean } else { (mean / p).ceil() * p };
        let HatConstants { a, b, height, squeeze } = HatConstants::new(mean, p);
        // The |u| that proposes a point so far from the mean, and the hat there.
        let proposing = |distance: f64| {
            let sum = 2.0 * a + 0.5 * b + distance;
            distance / (sum + (sum * sum - 2.0 * b * distance).sqrt())
        };
        let hat = |u: f64| height / (a / (0.5 - u).powi(2) + b);
        for (k, probability) in probabilities(mean, p) {
            let [inner, outer] =
                [-0.5, 0.5].map(|side| proposing(((k - mean).abs() + side).max(0.0)));
            assert!(probability < hat(outer), "{k} of {mean}, {p}");
            assert!(inner > 0.43 || probability > squeeze * hat(inner), "{k} of {mean}, {p}");
        }
    }
}

//! Goodness of fit, against distribution functions that owe nothing to parlcg.

use std::f64::consts::SQRT_2;

use parlcg::ValueType::{F32, F64, I64};
use parlcg::{Devices, Stream, Value, ValueType};
use statrs::distribution::{self as oracle, ContinuousCDF, DiscreteCDF};
use statrs::function::erf::erfc;

use crate::{Example, Subject, serial, with_stream};

/// A distribution, and the chance that its value is at most x.
pub struct Fit {
    value_type: ValueType,
    /// The distribution.
    pub example: Example,
    cdf: Box<dyn Fn(f64) -> f64 + Send + Sync>,
}

/// Every distribution, on both sides of each point where its method changes.
pub fn all() -> Vec<Fit> {
    let infinity = f64::INFINITY;
    let mut fits = vec![
        Fit::continuous("lognormal", &[0.3, 1.7], oracle::LogNormal::new(0.3, 1.7).unwrap()),
        Fit::continuous("chisquare", &[5.0], oracle::ChiSquared::new(5.0).unwrap()),
        Fit::bernoulli(0.3, 0.3),
        // These are normal to within 1e-7.
        Fit::continuous("gamma", &[1e16, 1.0], oracle::Normal::new(1e16, 1e8).unwrap()),
        Fit::normal_count(Example::reals("poisson", &[1e15]), 1e15, 1e15),
        Fit::normal_count(Example::binomial(1 << 50, 0.25), 2f64.powi(48), 0.75 * 2f64.powi(48)),
        // And this is Poisson's to within 1e-17.
        Fit::count(Example::binomial(1 << 62, 2f64.powi(-57)), oracle::Poisson::new(32.0).unwrap()),
    ];
    let gamma =
        |shape| Fit::continuous("gamma", &[shape, 2.0], oracle::Gamma::new(shape, 0.5).unwrap());
    fits.extend([0.4, 0.999, 1.0, 1.001, 30.0].map(gamma));
    let weibull = |a| Fit::continuous("weibull", &[a], oracle::Weibull::new(a, 1.0).unwrap());
    fits.push(weibull(0.3));
    fits.extend([gamma(2.5), weibull(1.5)].map(|it| Fit { value_type: F32, ..it }));
    for (a, b) in [(0.5, 0.999), (0.5, 1.0), (3.0, 0.6), (2.5, 5.0)] {
        fits.push(Fit::continuous("beta", &[a, b], oracle::Beta::new(a, b).unwrap()));
    }
    for df in [1.0, 1.99, 2.0, 2.01, 30.0] {
        fits.push(Fit::continuous("t", &[df], oracle::StudentsT::new(0.0, 1.0, df).unwrap()));
    }
    let ranges =
        [(-1.0, 1.41), (-1.0, 1.42), (-0.01, infinity), (0.0, infinity), (6.0, 6.16), (6.0, 6.17)];
    fits.extend(ranges.map(|(low, high)| Fit::truncated_normal(low, high)));
    fits.push(Fit::truncated_normal(-3.0, -0.5));
    for (n, p) in [(31, 0.5), (32, 0.5), (20, 0.51), (1_599, 0.01), (1_601, 0.01), (1_000, 0.7)] {
        fits.push(Fit::count(Example::binomial(n, p), oracle::Binomial::new(p, n).unwrap()));
    }
    for mean in [0.05, 4.0, 15.99, 16.0, 1_000.7] {
        fits.push(Fit::count(
            Example::reals("poisson", &[mean]),
            oracle::Poisson::new(mean).unwrap(),
        ));
    }
    for p in [1e-6, 0.29, 0.9] {
        fits.push(Fit::count(
            Example::reals("geometric", &[p]),
            oracle::Geometric::new(p).unwrap(),
        ));
    }
    let weights = Vec::from_iter((0..1_000).map(|k| f64::from(k % 7).powi(4)));
    let (example, total) = (Example::reals("categorical", &weights), weights.iter().sum::<f64>());
    let cdf = move |k| weights[..=k as usize].iter().sum::<f64>() / total;
    fits.push(Fit { value_type: I64, example, cdf: Box::new(cdf) });
    fits
}

impl Fit {
    fn continuous(
        name: &str,
        parameters: &[f64],
        truth: impl ContinuousCDF<f64, f64> + Send + Sync + 'static,
    ) -> Self {
        let example = Example::reals(name, parameters);
        Self { value_type: F64, example, cdf: Box::new(move |x| truth.cdf(x)) }
    }

    fn count(example: Example, truth: impl DiscreteCDF<u64, f64> + Send + Sync + 'static) -> Self {
        Self { value_type: I64, example, cdf: Box::new(move |k| truth.cdf(k as u64)) }
    }

    fn normal_count(example: Example, mean: f64, variance: f64) -> Self {
        let truth = oracle::Normal::new(mean - 0.5, variance.sqrt()).unwrap();
        Self { value_type: I64, example, cdf: Box::new(move |k| truth.cdf(k)) }
    }

    /// Between these quantiles of a normal distribution whose mean is 3 and whose sd is 2.
    fn truncated_normal(low: f64, high: f64) -> Self {
        let beyond = |z: f64| erfc(z / SQRT_2);
        let cdf = move |x| (beyond(low) - beyond((x - 3.0) / 2.0)) / (beyond(low) - beyond(high));
        let parameters = [3.0 + 2.0 * low, 3.0 + 2.0 * high, 3.0, 2.0];
        Self {
            value_type: F64,
            example: Example::reals("truncated-normal", &parameters),
            cdf: Box::new(cdf),
        }
    }

    /// Values drawn with the probability `drawn`, and held to `claimed`.
    pub fn bernoulli(drawn: f64, claimed: f64) -> Self {
        Self::count(Example::reals("bernoulli", &[drawn]), oracle::Bernoulli::new(claimed).unwrap())
    }

    /// Tests `count` values. True ones fail about once in 10,000 times.
    ///
    /// # Errors
    /// If they do not fit.
    pub fn test(&self, devices: &Devices, count: u64) -> Result<(), String> {
        let case = Subject::named("pcg64dxsm", 14).case(self.value_type, self.example.clone());
        let (edges, found) = with_stream!(case, stream => {
            let edges = edges(&stream, count);
            let found = histogram(devices, &stream, count, &edges);
            (edges, found)
        });
        let (count, mut below, mut excess) = (count as f64, 0.0, 0.0);
        let (mut chi_squared, mut widest_gap) = (0.0, 0f64);
        for (share, found) in edges.iter().map(|&x| (self.cdf)(x)).chain([1.0]).zip(found) {
            let expected = (share - below) * count;
            (below, excess) = (share, excess + found as f64 - expected);
            chi_squared += (found as f64 - expected).powi(2) / expected;
            widest_gap = widest_gap.max(excess.abs() / count);
        }
        let chance = oracle::ChiSquared::new(edges.len() as f64).unwrap().sf(chi_squared);
        // The second is Kolmogorov and Smirnov's test.
        if chance > 5e-5 && widest_gap < 2.3 / count.sqrt() {
            return Ok(());
        }
        Err(format!("{case}: χ² has a chance of {chance:e}, and the widest gap is {widest_gap:e}"))
    }
}

/// The upper ends of bins, from the quantiles of later values. Those in the tails are narrow.
fn edges<T: Value>(stream: &Stream<T>, first: u64) -> Vec<f64> {
    const PILOT: usize = 1 << 17;
    let mut pilot = Vec::from_iter(serial(stream, first.into(), PILOT).iter().map(|x| x.to_f64()));
    pilot.sort_by(f64::total_cmp);
    let tails = (2..12).flat_map(|bits| [1 << bits, PILOT - (1 << bits)]);
    let mut ranks = Vec::from_iter((1..32).map(|part| part * PILOT / 32).chain(tails));
    ranks.sort_unstable();
    let mut edges = Vec::from_iter(ranks.into_iter().map(|rank| pilot[rank]));
    edges.dedup();
    edges.retain(|&edge| edge < pilot[PILOT - 1]);
    edges
}

fn histogram<T: Value>(
    devices: &Devices,
    stream: &Stream<T>,
    count: u64,
    edges: &[f64],
) -> Vec<u64> {
    let mut bins = vec![0; edges.len() + 1];
    let add = |_, values: &[T]| {
        values.iter().for_each(|x| bins[edges.partition_point(|&edge| edge < x.to_f64())] += 1);
    };
    devices.for_each_chunk(stream, 0..count.into(), add).unwrap();
    bins
}

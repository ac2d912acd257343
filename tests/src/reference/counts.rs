//! The distributions of counts.

use std::f64::consts::TAU;

use super::attempts::Attempts;
use super::functions::{excess, exp, exponential, square, stirling};

/// The value of `bernoulli` for `word`.
pub fn bernoulli(word: u64, p: f64) -> u64 {
    (word / 2 < (p * 2f64.powi(63)).floor() as u64).into()
}

/// The value of `geometric` for `word`.
pub fn geometric(word: u64, p: f64) -> u64 {
    if p == 1.0 {
        return 1;
    }
    1 + (exponential::<f64>(word) * (-1.0 / (excess(-p) - p))).floor() as u64
}

/// The constants of `reject`.
#[allow(missing_docs, reason = "the manual names them")]
pub struct HatConstants {
    pub a: f64,
    pub b: f64,
    pub height: f64,
    pub squeeze: f64,
}

impl HatConstants {
    /// Those for this mean and probability.
    pub fn new(mean: f64, p: f64) -> Self {
        let b = 1.15 + 2.53 * (mean * (1.0 - p)).sqrt();
        let a = 0.0248 * b - 0.0873 + 0.01 * p;
        Self { a, b, height: 1.125 + 1.6 * (1.0 / b), squeeze: 0.92 - 4.0 * (1.0 / b) }
    }
}

fn l(x: f64, d: f64) -> f64 {
    x * excess(d * (1.0 / x)) - stirling(x)
}

impl Attempts {
    fn search(mut self, total: f64, growth: impl Fn(f64) -> f64) -> f64 {
        self.repeat(|it| {
            let (mut left, mut term) = (it.uniform() * total, 1.0);
            for k in (0..64).map(f64::from) {
                if left < term {
                    return Some(k);
                }
                left = (left - term) * (k + 1.0);
                term *= growth(k);
            }
            None
        })
    }

    fn reject(
        mut self,
        mean: f64,
        p: f64,
        last: f64,
        divisor: f64,
        size_and_bell: impl Fn(f64) -> (f64, f64),
    ) -> f64 {
        let HatConstants { a, b, height, squeeze } = HatConstants::new(mean, p);
        let round = f64::round_ties_even;
        self.repeat(|it| {
            let (u, v) = (it.uniform() - 0.5, it.uniform());
            let w = 0.5 - u.abs();
            let k = round(mean) + round((2.0 * a / w + b) * u + (mean - round(mean)));
            let is_under = || {
                let (size, bell) = size_and_bell(k);
                square(v * square(w)) * (square(height) * divisor)
                    <= square(a + b * square(w)) * size * bell
            };
            (w >= 0.07 && v <= squeeze || (0.0..=last).contains(&k) && is_under()).then_some(k)
        })
    }

    /// A value of `poisson`.
    pub fn poisson(self, mean: f64) -> u64 {
        if mean < 16.0 {
            return self.search(exp(mean), |_| mean) as u64;
        }
        let size_and_bell = |k: f64| (k + 1.0, exp(2.0 * l(k + 1.0, mean - (k + 1.0))));
        self.reject(mean, 0.0, f64::INFINITY, TAU * square(mean), size_and_bell) as u64
    }

    /// A value of `binomial`.
    pub fn binomial(self, trials: u64, probability: f64) -> u64 {
        let (n, p) = (trials as f64, probability.min(1.0 - probability));
        let q = 1.0 - p;
        let k = if n * p < 16.0 {
            self.search(exp(-n * (excess(-p) - p)), |k| (n - k) * (p / q))
        } else {
            let divisor =
                TAU * (n + 2.0) * square((n + 1.0) * p * q) * exp(-2.0 * stirling(n + 2.0));
            self.reject(n * p, p, n, divisor, |k| {
                let (x, y) = (k + 1.0, n - k + 1.0);
                let d = (n + 2.0) * p - x;
                (x * y, exp(2.0 * (l(x, d) + l(y, -d))))
            })
        };
        if probability > 0.5 { trials - k as u64 } else { k as u64 }
    }
}

//! The draws within one value of a method that rejects.

use super::functions::{ln, normal};
use super::reductions::mix;

/// The SplitMix64 that one word seeds.
pub struct Attempts {
    seed: u64,
    taken: u64,
}

impl Attempts {
    /// The draws for the word `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, taken: 0 }
    }

    fn word(&mut self) -> u64 {
        self.taken += 1;
        mix(self.seed.wrapping_add(self.taken.wrapping_mul(0x9E37_79B9_7F4A_7C15)).into()) as u64
    }

    pub(super) fn uniform(&mut self) -> f64 {
        ((self.word() / 4096) as f64 + 0.5) / 2f64.powi(52)
    }

    pub(super) fn normal(&mut self) -> f64 {
        normal(self.word())
    }

    pub(super) fn exponential(&mut self) -> f64 {
        -ln(self.uniform())
    }

    pub(super) fn repeat(&mut self, attempt: impl Fn(&mut Self) -> Option<f64>) -> f64 {
        (0..256).find_map(|_| attempt(self)).unwrap_or(0.0)
    }
}

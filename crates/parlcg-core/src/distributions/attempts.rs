//! The randomness of a method that rejects. One word seeds it all, so a value keeps its place.

use super::sampler::Context;
use crate::math::ln;
use crate::split_mix::{GOLDEN, mix};

/// Every method accepts over 0.4 of its attempts, so this many fail with a chance below 2^-188.
pub const MOST_ATTEMPTS: u32 = 256;

/// A SplitMix64.
pub struct Attempts(u64);

impl Attempts {
    #[inline(always)]
    pub fn new(word: u64) -> Self {
        Self(word)
    }

    /// What the first successful `attempt` gives. If none does, 0: that makes sure of an end.
    #[inline(always)]
    pub fn until_accepted(&mut self, mut attempt: impl FnMut(&mut Self) -> Option<f64>) -> f64 {
        for _ in 0..MOST_ATTEMPTS {
            if let Some(accepted) = attempt(self) {
                return accepted;
            }
        }
        0.0
    }

    /// An odd multiple of 2^-53 between 0 and 1.
    #[inline(always)]
    pub fn uniform(&mut self) -> f64 {
        f64::from_bits(1f64.to_bits() | self.word() >> 12) - (1.0 - 0.5 * f64::EPSILON)
    }

    #[inline(always)]
    pub fn normal(&mut self, context: &impl Context) -> f64 {
        context.normal(self.word())
    }

    #[inline(always)]
    pub fn exponential(&mut self) -> f64 {
        -ln(self.uniform())
    }

    #[inline(always)]
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }
}

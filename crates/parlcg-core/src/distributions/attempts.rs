//! The randomness of a method that rejects. One word seeds it all, so a value keeps its place.

use super::sampler::Context;
use crate::math::ln;
use crate::split_mix::{GOLDEN, mix};

/// Every method accepts over 0.4 of its attempts, so this many fail with a chance below 2^-188.
pub const MOST_ATTEMPTS: u32 = 256;

/// No [`Attempts::exponential`] is as large.
pub const LONGEST_WAIT: f64 = 37.0;

/// One of the methods that reject, with its parameters.
///
/// Vector lanes and a GPU's backlog try until they succeed, and the lanes mark a failure by NaN. So for
/// any parameters that were checked, attempts must often be accepted, and must never give NaN.
pub trait Attempt: Copy {
    /// Whether an attempt's first word is a normal value.
    const READS_NORMAL: bool = false;
    /// Whether a short test accepts most attempts.
    const HAS_SQUEEZE: bool = false;

    /// The value of the next attempt, if that is accepted.
    fn attempt(
        &self,
        attempts: &mut Attempts,
        context: &impl Context,
        effort: Effort,
    ) -> Option<f64>;
}

/// How an attempt is tested.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// By the squeeze alone, if there is one, so an attempt that is not accepted may still be good.
    Squeeze,
    /// In full, in a vector lane, where a short cut would only add to the work.
    Lane,
    /// In full, with every short cut.
    Single,
}

/// A SplitMix64, by its counter.
#[derive(Clone, Copy)]
pub struct Attempts(pub u64);

impl Attempts {
    /// The attempts of the value whose word this is.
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

    /// What the first accepted attempt of `method` gives, unless the value is deferred.
    #[inline(always)]
    pub fn by<A: Attempt>(&mut self, method: &A, context: &impl Context) -> f64 {
        if let Some(deferral) = context.deferral()
            && let Some(result) = deferral.attempt(self, method, context)
        {
            return result;
        }
        self.until_accepted(
            #[inline(always)]
            |attempts| method.attempt(attempts, context, Effort::Single),
        )
    }

    /// An odd multiple of 2^-53 between 0 and 1.
    #[inline(always)]
    pub fn uniform(&mut self) -> f64 {
        Self::uniform_of(self.word())
    }

    /// The uniform value of a word, which never falls as the word rises.
    #[inline(always)]
    pub fn uniform_of(word: u64) -> f64 {
        f64::from_bits(1f64.to_bits() | word >> 12) - (1.0 - 0.5 * f64::EPSILON)
    }

    /// A standard normal value.
    #[inline(always)]
    pub fn normal(&mut self, context: &impl Context) -> f64 {
        context.normal(self.word())
    }

    /// An exponential value of mean 1.
    #[inline(always)]
    pub fn exponential(&mut self) -> f64 {
        -ln(self.uniform())
    }

    /// The next word.
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }
}

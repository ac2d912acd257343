//! Uniform floats, which reject nothing.

use super::{Rejection, Ziggurats};
use crate::arithmetic::power_of_two;

/// The top 53 bits, as a number in [0, 1).
#[inline(always)]
pub fn fraction(word: u64) -> f64 {
    (word >> 11) as i64 as f64 * power_of_two(-53)
}

/// NumPy's `uniform`, which unlike [`Uniform`](crate::Uniform) may round up to its upper bound.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ScaledFraction {
    /// The least value.
    pub low: f64,
    /// From there to the upper bound.
    pub width: f64,
}

impl Rejection for ScaledFraction {
    type Word = u64;
    type Bits = u64;

    #[inline(always)]
    fn propose(&self, _: &Ziggurats, word: u64) -> (u64, bool) {
        ((self.low + self.width * fraction(word)).to_bits(), true)
    }
}

/// NumPy's `random` for `f32`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SingleFraction;

impl Rejection for SingleFraction {
    type Word = u32;
    type Bits = u32;

    #[inline(always)]
    fn propose(&self, _: &Ziggurats, word: u32) -> (u32, bool) {
        (((word >> 8) as i32 as f32 * power_of_two(-24) as f32).to_bits(), true)
    }
}

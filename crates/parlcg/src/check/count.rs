//! Whole numbers that outgrow `u128`.

use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// An exact whole number of any size, such as a period of 2^128.
///
/// It displays in decimal; with `{:#}`, a power of two from 2^20 up displays as `2^k`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(pub(super) BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.0.to_u128()
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        float(&self.0)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() { f.pad(&short(&self.0)) } else { self.0.fmt(f) }
    }
}

/// `number` in decimal, or as `2^k` where that is easier to read.
pub fn short(number: &BigUint) -> String {
    match number.trailing_zeros() {
        Some(exponent @ 20..) if number.count_ones() == 1 => format!("2^{exponent}"),
        _ => number.to_string(),
    }
}

/// The nearest float to a big integer.
pub fn float(number: &impl ToPrimitive) -> f64 {
    number.to_f64().expect("big integers always convert")
}

/// A number with one significant digit: `3000`, or from a million up, `3e6`.
pub fn rough(number: &BigUint) -> String {
    match float(number) {
        ..1e6 => number.to_string(),
        large => format!("{large:.0e}"),
    }
}

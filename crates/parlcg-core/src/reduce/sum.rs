//! Exact sums of `f64`.

use core::fmt;
use core::ops::AddAssign;

use super::Merge;

/// Digits of 64 bits, from 2^-1074 up past the greatest `f64`.
pub const DIGITS: usize = 33;
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// Fewer terms than this cannot overflow a digit or its carry.
pub const TERM_LIMIT: u64 = 1 << 62;

/// The exact sum of any number of `f64`, so the same in any order, on any hardware.
///
/// - **Precision**: nothing is rounded until [`Sum::value`], which gives the `f64` nearest to the
///   true sum, as Python's `math.fsum` does.
/// - **Range**: every finite `f64`, and up to 2^62 terms. A running total may exceed `f64::MAX`.
/// - A term that is not finite, or a final sum that is too large, is reported by [`Sum::value`].
///
/// It is 544 bytes of plain data, and all zero bytes are the empty sum, so a kernel can keep one
/// for each thread. With the `serde` feature it can travel between machines.
///
/// ```
/// use parlcg_core::{Merge, Sum};
///
/// let mut total: Sum = [1e100, 0.1].into_iter().sum();
/// total.merge(&[-1e100, 0.2].into_iter().sum());
/// assert_eq!(total.value(), Ok(0.1 + 0.2));
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sum {
    /// Each has 64 spare bits, so that adding a term never carries.
    pub(super) digits: [i128; DIGITS],
    pub(super) terms: u64,
    pub(super) non_finite_terms: u64,
}

/// Why a [`Sum`] or an [`IntegerSum`](super::IntegerSum) has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SumError {
    /// A term was infinite or NaN.
    NonFiniteTerm,
    /// The sum is beyond the range of `f64`, or has too many terms.
    Overflow,
    /// The sum of integers is beyond the range of `i64`, or has too many terms.
    IntegerOverflow,
}

impl Sum {
    /// The sum of no terms.
    #[inline]
    pub const fn new() -> Self {
        Self { digits: [0; DIGITS], terms: 0, non_finite_terms: 0 }
    }

    /// The number of terms.
    pub fn terms(&self) -> u64 {
        self.terms
    }

    /// The `f64` nearest to the sum, with ties to even.
    ///
    /// # Errors
    /// If a term was not finite, or the sum overflows.
    pub fn value(&self) -> Result<f64, SumError> {
        if self.non_finite_terms > 0 {
            return Err(SumError::NonFiniteTerm);
        }
        if self.terms >= TERM_LIMIT {
            return Err(SumError::Overflow);
        }
        let value = match self.carried(1) {
            Some(magnitude) => round(&magnitude),
            None => -self.carried(-1).map_or(f64::INFINITY, |magnitude| round(&magnitude)),
        };
        if value.is_finite() { Ok(value) } else { Err(SumError::Overflow) }
    }

    /// The digits of `sign` times the sum, unless that is negative.
    fn carried(&self, sign: i128) -> Option<[u64; DIGITS + 1]> {
        let (mut magnitude, mut carry) = ([0; DIGITS + 1], 0);
        for (out, digit) in magnitude.iter_mut().zip(self.digits) {
            carry += sign * digit;
            *out = carry as u64;
            carry >>= 64;
        }
        magnitude[DIGITS] = u64::try_from(carry).ok()?;
        Some(magnitude)
    }
}

/// The `f64` nearest to `magnitude` · 2^-1074.
fn round(magnitude: &[u64]) -> f64 {
    let top = magnitude.iter().rposition(|&digit| digit != 0).unwrap_or(0).max(1);
    let leading = u128::from(magnitude[top]) << 64 | u128::from(magnitude[top - 1]);
    let excess = (128 - leading.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
    let kept = (leading >> excess) as u64;
    let dropped = leading.checked_shl(128 - excess).unwrap_or(0);
    let breaks_tie = kept % 2 == 1 || magnitude[..top - 1].iter().any(|&digit| digit != 0);
    let round_up = dropped | u128::from(breaks_tie) > 1 << 127;
    // The significand's leading bit, and any carry out of it, add to the exponent as they should.
    let exponent = (64 * (top as u64 - 1) + u64::from(excess)).min(2047);
    let bits = (exponent << FRACTION_BITS) + kept + u64::from(round_up);
    f64::from_bits(bits.min(f64::INFINITY.to_bits()))
}

impl AddAssign<f64> for Sum {
    #[inline]
    fn add_assign(&mut self, term: f64) {
        self.terms = self.terms.saturating_add(1);
        let Some((digit, [low, high])) = digits_of(term) else {
            self.non_finite_terms = self.non_finite_terms.saturating_add(1);
            return;
        };
        self.digits[digit] = self.digits[digit].wrapping_add(low);
        self.digits[digit + 1] = self.digits[digit + 1].wrapping_add(high);
    }
}

/// The first of the two digits to which a finite `term` adds, and what it adds to each. Only its
/// bits are read, so the thread's floating-point mode does not matter.
#[inline(always)]
pub fn digits_of(term: f64) -> Option<(usize, [i128; 2])> {
    let magnitude = term.to_bits() << 1 >> 1;
    if magnitude >= f64::INFINITY.to_bits() {
        return None;
    }
    // Subnormal numbers have the exponent of the least normal ones, and no leading bit.
    let position = (magnitude >> FRACTION_BITS).saturating_sub(1);
    let significand = (magnitude - (position << FRACTION_BITS)) as i64;
    let signed = if term.is_sign_negative() { -significand } else { significand };
    let shifted = i128::from(signed) << (position % 64);
    Some((position as usize / 64, [(shifted as u64).into(), shifted >> 64]))
}

impl Merge for Sum {
    #[inline]
    fn merge(&mut self, other: &Self) {
        // A digit can wrap only past the limit on terms, which `value` reports.
        for (own, other) in self.digits.iter_mut().zip(&other.digits) {
            *own = own.wrapping_add(*other);
        }
        self.terms = self.terms.saturating_add(other.terms);
        self.non_finite_terms = self.non_finite_terms.saturating_add(other.non_finite_terms);
    }
}

impl Default for Sum {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl core::iter::Sum<f64> for Sum {
    fn sum<I: Iterator<Item = f64>>(terms: I) -> Self {
        let mut sum = Self::new();
        terms.for_each(|term| sum += term);
        sum
    }
}

/// With the implementation for `f64`, this makes rayon's `.sum::<Sum>()` work.
impl core::iter::Sum for Sum {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::new();
        parts.for_each(|part| sum.merge(&part));
        sum
    }
}

impl fmt::Debug for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sum").field("value", &self.value()).field("terms", &self.terms).finish()
    }
}

impl fmt::Display for SumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NonFiniteTerm => "a term of the sum is infinite or NaN",
            Self::Overflow => "the sum is too large for f64, or has 2^62 terms or more",
            Self::IntegerOverflow => "the sum is too large for i64, or has 2^62 terms or more",
        })
    }
}

impl core::error::Error for SumError {}

#[cfg(feature = "serde")]
mod saved {
    use alloc::vec::Vec;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Sum;
    use crate::decimal;
    use crate::reduce::digits::join;

    #[derive(Serialize, Deserialize)]
    struct Saved {
        digits: Vec<Digit>,
        #[serde(with = "decimal")]
        terms: u64,
        #[serde(with = "decimal")]
        non_finite_terms: u64,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Digit(#[serde(with = "decimal")] i128);

    impl Serialize for Sum {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Self { digits, terms, non_finite_terms } = *self;
            Saved { digits: digits.map(Digit).into(), terms, non_finite_terms }
                .serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Sum {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { digits, terms, non_finite_terms } = Saved::deserialize(deserializer)?;
            let digits: Vec<i128> = digits.into_iter().map(|digit| digit.0).collect();
            join(&digits, terms, non_finite_terms).ok_or_else(|| {
                Error::custom("the saved sum is damaged: its digits do not fit its terms")
            })
        }
    }
}

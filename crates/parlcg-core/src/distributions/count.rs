//! What the distributions of counts share: their types, and two ways to draw from a bell.

use super::attempts::Attempts;
use crate::arithmetic::Word;
use crate::math::{ln_1p_excess, nearest_whole, sqrt, stirling_error};
use crate::{Integer, ParameterError, ValueType};

/// Smaller means use [`search`], and the others a [`Hat`].
pub const SEARCHED_BELOW: f64 = 16.0;
/// Up to here, every count is within the reach of [`nearest_whole`].
pub const GREATEST_MEAN: f64 = 1e15;
/// A count that is searched for reaches this with a chance below 2^-60.
const SEARCH_END: f64 = 64.0;

#[inline(always)]
pub fn check_holds<T: Integer>(count: u64) -> Result<(), ParameterError> {
    let is_signed = matches!(T::TYPE, ValueType::I32 | ValueType::I64);
    let greatest = u64::MAX >> (64 - T::Bits::BITS + u32::from(is_signed));
    (count <= greatest).then_some(()).ok_or(ParameterError::CountOverflow(T::TYPE))
}

/// `count`, which must fit `T`.
#[inline(always)]
pub fn typed<T: Integer>(count: u64) -> T {
    T::from_word(Word::from_low(count))
}

/// A count by inversion, where P(0) is 1/`total` and P(k + 1) is P(k)·`growth(k)`/(k + 1).
#[inline(always)]
pub fn search(word: u64, total: f64, growth: impl Fn(f64) -> f64) -> u64 {
    let count = Attempts::new(word).until_accepted(
        #[inline(always)]
        |attempts| {
            // Both sides are kept multiplied by k!/P(0), which spares each step a division.
            let (mut k, mut rest, mut term) = (0.0, attempts.uniform() * total, 1.0);
            while rest >= term && k < SEARCH_END {
                (k, rest, term) = (k + 1.0, (rest - term) * (k + 1.0), term * growth(k));
            }
            // Rounding can leave a sliver that belongs to no count.
            (k < SEARCH_END).then_some(k)
        },
    );
    count as i64 as u64
}

/// The transformed rejection of Hörmann's "The generation of binomial random variates" (1993), whose
/// names a and b these are. With p = 0 it serves the Poisson distribution too.
///
/// The height and the squeeze are fitted anew, to probabilities that are not divided by the mode's.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Hat {
    a: f64,
    b: f64,
    /// The mean is in two parts, so that a large one does not round the distance from it.
    whole: f64,
    fraction: f64,
    squeeze: f64,
    /// The square of the height, in the units of the weights.
    ceiling: f64,
}

impl Hat {
    /// The hat for counts whose weight is `divisor` times the square of their probability.
    #[inline(always)]
    pub fn new(mean: f64, p: f64, divisor: f64) -> Self {
        let b = 1.15 + 2.53 * sqrt(mean * (1.0 - p));
        let (whole, inverse) = (nearest_whole(mean), 1.0 / b);
        let height = 1.125 + 1.6 * inverse;
        Self {
            a: 0.0248 * b - 0.0873 + 0.01 * p,
            b,
            whole,
            fraction: mean - whole,
            squeeze: 0.92 - 4.0 * inverse,
            ceiling: height * height * divisor,
        }
    }

    /// A count up to `greatest`. Comparing squares spares `weight` a root.
    #[inline(always)]
    pub fn sample(&self, word: u64, greatest: f64, weight: impl Fn(f64) -> f64) -> u64 {
        let count = Attempts::new(word).until_accepted(
            #[inline(always)]
            |attempts| {
                let (u, v) = (attempts.uniform() - 0.5, attempts.uniform());
                let edge = 0.5 - u.abs();
                let k =
                    self.whole + nearest_whole((2.0 * self.a / edge + self.b) * u + self.fraction);
                if edge >= 0.07 && v <= self.squeeze {
                    return Some(k);
                }
                let (level, slope) = (v * (edge * edge), self.a + self.b * (edge * edge));
                let is_possible = 0.0 <= k && k <= greatest;
                (is_possible && level * level * self.ceiling <= slope * slope * weight(k))
                    .then_some(k)
            },
        );
        count as i64 as u64
    }
}

/// ln(m^x·e^-m/Γ(x)·√(2π/x)), where m is `x + shortfall`. No large terms cancel in this form, which
/// is from Loader's "Fast and accurate computation of binomial probabilities" (2000).
#[inline(always)]
pub fn log_weight(x: f64, shortfall: f64) -> f64 {
    x * ln_1p_excess(shortfall * (1.0 / x)) - stirling_error(x)
}

//! What the distributions of counts share: their types, and the search for a small count.

use super::attempts::Attempts;
use crate::arithmetic::Word;
use crate::math::nearest_integer;
use crate::{Integer, ParameterError, ValueType};

/// Smaller means use `search`, and the others a `Hat`.
pub const SEARCHED_BELOW: f64 = 16.0;
/// A count that is searched for reaches this with a chance below 2^-60.
pub const SEARCH_END: f64 = 64.0;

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
    nearest_integer(count)
}

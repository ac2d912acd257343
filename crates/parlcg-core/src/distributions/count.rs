//! What the distributions of counts share: their types, and the search for a small count.

use super::attempts::Attempts;
use super::hat::{Factors, Hat};
use crate::arithmetic::Word;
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

/// The probabilities of the counts, as both methods need them.
pub trait Counts: Copy {
    /// Those of a [`Recipe`](super::recipe::Recipe)'s first two numbers.
    fn of(first: f64, second: f64) -> Self;

    /// 1/P(0), and the rate that [`Counts::growth`] takes.
    fn total_and_rate(&self) -> (f64, f64);

    /// (k + 1)·P(k + 1)/P(k).
    fn growth(&self, rate: f64, k: f64) -> f64;

    /// The hat that covers them.
    fn hat(&self) -> Hat;

    /// The greatest count.
    fn greatest(&self) -> f64;

    /// Those of P(k).
    fn factors(&self, k: f64) -> Factors;
}

/// A search by inversion that has got to some count k. Both fields are kept multiplied by k!/P(0),
/// which spares each step a division.
#[derive(Clone, Copy)]
pub struct Remainder {
    /// The uniform value, less the probabilities so far.
    pub rest: f64,
    /// P(k).
    pub term: f64,
}

impl Remainder {
    /// At the count 0.
    #[inline(always)]
    pub fn new(uniform: f64, total: f64) -> Self {
        Self { rest: uniform * total, term: 1.0 }
    }

    /// Whether the count is above k. Once it is not, it is not for any later k.
    #[inline(always)]
    pub fn goes_on(self) -> bool {
        self.rest >= self.term
    }

    /// From `k` to the next.
    #[inline(always)]
    pub fn step(self, k: f64, growth: f64) -> Self {
        Self { rest: (self.rest - self.term) * (k + 1.0), term: self.term * growth }
    }
}

/// The count for `uniform`. Rounding can leave a sliver that belongs to none, and gives [`SEARCH_END`].
#[inline(always)]
pub fn invert(counts: &impl Counts, (total, rate): (f64, f64), uniform: f64) -> f64 {
    let (mut k, mut remainder) = (0.0, Remainder::new(uniform, total));
    while remainder.goes_on() && k < SEARCH_END {
        (k, remainder) = (k + 1.0, remainder.step(k, counts.growth(rate, k)));
    }
    k
}

/// A count by inversion.
#[inline(always)]
pub fn search(word: u64, counts: &impl Counts, total_and_rate: (f64, f64)) -> f64 {
    Attempts::new(word).until_accepted(
        #[inline(always)]
        |attempts| {
            Some(invert(counts, total_and_rate, attempts.uniform())).filter(|&k| k < SEARCH_END)
        },
    )
}

//! Adding many values exactly, while seldom touching a [`Sum`](super::Sum), which lives in memory.

use crate::arithmetic::power_of_two;
use crate::{Value, ValueType};

/// No count of terms below this magnitude can overflow.
const LARGEST_TERM: f64 = power_of_two(900);

/// Running totals in registers, each the unevaluated sum of two floats. What they cannot hold
/// is given to `spill`, which adds it to a sum whose count of terms then means nothing: see
/// [`recounted`](super::digits::recounted).
#[derive(Clone, Copy, Debug)]
pub struct Expansions<const LANES: usize> {
    high: [f64; LANES],
    low: [f64; LANES],
}

impl<const LANES: usize> Expansions<LANES> {
    /// The totals of no terms.
    pub const ZERO: Self = Self { high: [0.0; LANES], low: [0.0; LANES] };

    /// Adds a value to each lane.
    #[inline(always)]
    pub fn add<T: Value>(&mut self, values: [T; LANES], spill: &mut impl FnMut(f64)) {
        for piece in 0..if T::TYPE.is_float() { 1 } else { size_of::<T>() / 4 } {
            let (mut rests, mut any_rest) = ([0.0; LANES], false);
            for lane in 0..LANES {
                let term = piece_of(values[lane], piece);
                // An infinity or a NaN does not fit either.
                let fits = term.abs() < LARGEST_TERM;
                let error = add_with_error(&mut self.high[lane], if fits { term } else { 0.0 });
                let error = add_with_error(&mut self.low[lane], error);
                rests[lane] = if fits { error } else { term };
                any_rest |= rests[lane] != 0.0;
            }
            if any_rest {
                add_nonzero(rests, spill);
            }
        }
    }

    /// Gives the totals to `spill`.
    #[inline(always)]
    pub fn finish(self, spill: &mut impl FnMut(f64)) {
        add_nonzero(self.high, spill);
        add_nonzero(self.low, spill);
    }
}

/// A float itself, or the worth of the `piece`-th 32 bits of an integer. Both are exact.
#[inline(always)]
fn piece_of<T: Value>(value: T, piece: usize) -> f64 {
    if size_of::<T>() == 4 || T::TYPE.is_float() {
        return value.to_f64();
    }
    let bits = (Into::<u128>::into(value.to_word()) >> (32 * piece)) as u32;
    let has_sign = T::TYPE == ValueType::I64 && piece == 1;
    let digit = if has_sign { f64::from(bits as i32) } else { f64::from(bits) };
    digit * power_of_two(32 * piece as i32)
}

/// Adds `term` to `total`, and returns what was rounded off. This is Knuth's two-sum.
#[inline(always)]
fn add_with_error(total: &mut f64, term: f64) -> f64 {
    let rounded = *total + term;
    let from_term = rounded - *total;
    let error = (*total - (rounded - from_term)) + (term - from_term);
    *total = rounded;
    error
}

#[inline(always)]
fn add_nonzero<const LANES: usize>(terms: [f64; LANES], spill: &mut impl FnMut(f64)) {
    for term in terms {
        if term != 0.0 {
            spill(term);
        }
    }
}

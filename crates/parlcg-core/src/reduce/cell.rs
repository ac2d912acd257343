//! The cell of a tally: an integer of 256 bits in two's complement, least word first.

use super::window::exponent_above;
use crate::arithmetic::power_of_two;

/// A cell's words.
pub type Cell = [u64; 4];

/// No term has more bits, which leaves room for 2^62 of them.
pub const TERM_BITS: i32 = 190;
/// Between these bounds, no unit is subnormal and no total overflows.
pub const BOUNDS: [f64; 2] = [1e-200, 1e200];

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// What a cell counts: units of 2^(e - 190), for the least e with 2^e ≥ the bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    bound: f64,
    unit_exponent: i32,
}

impl Scale {
    /// That for terms up to `bound`, if it is within [`BOUNDS`].
    #[inline(always)]
    pub fn new(bound: f64) -> Option<Self> {
        (BOUNDS[0]..=BOUNDS[1])
            .contains(&bound)
            .then(|| Self { bound, unit_exponent: exponent_above(bound) - TERM_BITS })
    }

    /// The greatest magnitude of a term.
    #[inline(always)]
    pub fn bound(&self) -> f64 {
        self.bound
    }

    /// Whether `term` is within the bound, and so also finite.
    #[inline(always)]
    pub fn holds(&self, term: f64) -> bool {
        term.abs().to_bits() <= self.bound.to_bits()
    }

    /// The units nearest to a term that it [holds](Scale::holds), with ties to even, and whether those
    /// differ from it.
    #[inline(always)]
    pub fn units(&self, term: f64) -> (Cell, bool) {
        let magnitude = term.abs().to_bits();
        // A subnormal number is far below half a unit, with a leading bit or without.
        let leading = u64::from(magnitude != 0) << FRACTION_BITS;
        let significand = magnitude & !(u64::MAX << FRACTION_BITS) | leading;
        let place = (magnitude >> FRACTION_BITS) as i64 - 1075 - i64::from(self.unit_exponent);

        let dropped = (-place).clamp(0, 63);
        let below = !(u64::MAX << dropped);
        let tie_breaker = significand >> dropped & below & 1;
        let kept = ((significand + (below >> 1) + tie_breaker) >> dropped) as i64;
        let (signed, place) = (if term.is_sign_negative() { -kept } else { kept }, place.max(0));
        let cell = [
            word_of(signed, place),
            word_of(signed, place - 64),
            word_of(signed, place - 128),
            word_of(signed, place - 192),
        ];
        (cell, significand & below != 0)
    }

    /// The `f64` nearest to `cell`, with ties to even.
    #[inline(always)]
    pub fn value(&self, [a, b, c, d]: Cell) -> f64 {
        let (mut low, mut high) =
            (u128::from(b) << 64 | u128::from(a), u128::from(d) << 64 | u128::from(c));
        let is_negative = (d as i64) < 0;
        if is_negative {
            (low, high) = (low.wrapping_neg(), (!high).wrapping_add((low == 0).into()));
        }
        let (high, low, skipped) = if high == 0 { (low, 0, 128) } else { (high, low, 0) };
        let zeros = high.leading_zeros() % 128;
        let leading = high << zeros | low >> 1 >> (127 - zeros);
        // The bits beyond the first 64 can only break a tie.
        let has_more = leading as u64 != 0 || low << zeros != 0;
        let size = ((leading >> 64) as u64 | u64::from(has_more)) as f64
            * power_of_two(self.unit_exponent + 192 - skipped - zeros as i32);
        if is_negative { -size } else { size }
    }

    /// Whether so many `rounded` terms could be off by as much as the last place of `value`.
    pub fn could_show(&self, rounded: u64, value: f64) -> bool {
        value.abs()
            < rounded as f64 * power_of_two(self.unit_exponent + f64::MANTISSA_DIGITS as i32)
    }
}

/// The last 64 bits of `signed`·2^`place`, rounded down.
#[inline(always)]
fn word_of(signed: i64, place: i64) -> u64 {
    match place {
        64.. => 0,
        0.. => (signed << place) as u64,
        _ => (signed >> (-place).min(63)) as u64,
    }
}

//! Fixed-point sums of terms with a known bound, which cost a few additions a term.

use super::Sum;
use crate::arithmetic::{Word, power_of_two};
use crate::value::Real;

/// The bits of a term that each of a subtotal's two parts holds.
const PART_BITS: i32 = 51;

/// Rounds terms of magnitude up to 2^e to whole multiples of 2^(e - 101), the *quantum*.
///
/// Adding a large constant rounds a term to that constant's last place, and leaves the result as
/// an integer in the low bits. A second, smaller constant does the same for what was rounded off.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Window {
    coarse: f64,
    fine: f64,
    quantum: f64,
}

/// A running total of up to [`Window::SUBTOTAL_TERMS`] terms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Subtotal {
    coarse: i64,
    fine: i64,
}

impl Window {
    /// How many terms fit in a [`Subtotal`].
    pub const SUBTOTAL_TERMS: u32 = 1 << 12;
    /// How many terms fit in an `i128` of quanta.
    pub const TOTAL_TERMS: u64 = 1 << 24;
    /// The largest |e|. Within it, no quantum is subnormal and no total overflows.
    pub const EXPONENT_LIMIT: i32 = 900;

    /// The narrowest window that holds `bound`, if that is zero or within the limit.
    pub fn holding(bound: f64) -> Option<Self> {
        let exponent = if bound == 0.0 { 0 } else { exponent_above(bound) };
        (exponent.abs() <= Self::EXPONENT_LIMIT).then(|| Self::below_power_of_two(exponent))
    }

    /// Whether the window that holds `bound` leaves every `f64` from `magnitude` up unrounded.
    pub(crate) fn keeps_whole(magnitude: f64, bound: f64) -> bool {
        // The quantum is 2^(1 - 2·PART_BITS) of a power of two that is below twice the bound.
        bound <= magnitude * power_of_two(2 * PART_BITS - 1 - f64::MANTISSA_DIGITS as i32)
    }

    #[inline(always)]
    pub(super) const fn below_power_of_two(exponent: i32) -> Self {
        Self {
            coarse: 1.5 * power_of_two(exponent + 2),
            fine: 1.5 * power_of_two(exponent + 2 - PART_BITS),
            quantum: power_of_two(exponent + 1 - 2 * PART_BITS),
        }
    }

    /// Adds `term` to `subtotal`.
    #[inline(always)]
    pub fn add(&self, subtotal: &mut Subtotal, term: f64) {
        let coarse = term + self.coarse;
        let fine = term - (coarse - self.coarse) + self.fine;
        subtotal.coarse = subtotal.coarse.wrapping_add(coarse.to_bits() as i64);
        subtotal.fine = subtotal.fine.wrapping_add(fine.to_bits() as i64);
    }

    /// The total, in quanta, of a `subtotal` of `terms` terms.
    #[inline(always)]
    pub fn quanta(&self, subtotal: Subtotal, terms: u32) -> i128 {
        let less_constants = |total: i64, constant: f64| {
            i128::from(total.wrapping_sub((constant.to_bits() as i64).wrapping_mul(terms.into())))
        };
        (less_constants(subtotal.coarse, self.coarse) << PART_BITS)
            + less_constants(subtotal.fine, self.fine)
    }

    /// The total, in quanta, of `terms` calls of `next`.
    #[inline(always)]
    pub fn total(&self, mut terms: u32, mut next: impl FnMut() -> f64) -> i128 {
        let mut total = 0;
        while terms > 0 {
            let (batch, mut subtotal) = (terms.min(Self::SUBTOTAL_TERMS), Subtotal::default());
            for _ in 0..batch {
                self.add(&mut subtotal, next());
            }
            total += self.quanta(subtotal, batch);
            terms -= batch;
        }
        total
    }

    /// [`Window::total`] in the window below 1, of the floats that are the top bits of the words
    /// from `next`. Those are fixed-point already.
    #[inline(always)]
    pub fn total_of_fractions<F: Real>(terms: u32, mut next: impl FnMut() -> F::Bits) -> i128 {
        let digits = F::FRACTION_BITS + 1;
        let (mut total, kept) = (0u128, !F::Bits::default() << (F::Bits::BITS - digits));
        for _ in 0..terms {
            total += (next() & kept).into();
        }
        (total << (2 * PART_BITS as u32 - 1 - F::Bits::BITS)) as i128
    }

    /// The `f64` nearest to `quanta` quanta.
    #[inline(always)]
    pub fn round(&self, quanta: i128) -> f64 {
        // A GPU converts only 64 bits. The lowest of them stands for any that are cut off.
        let high = (quanta >> 63) as i64;
        let excess = 64 - (high ^ high >> 63).leading_zeros();
        let inexact = (quanta as u64) << 1 << (63 - excess) != 0;
        let leading = (quanta >> excess) as i64 | i64::from(inexact);
        leading as f64 * power_of_two(excess as i32) * self.quantum
    }

    /// Adds `quanta` quanta to `sum`, exactly.
    pub fn spill(&self, quanta: i128, sum: &mut Sum) {
        for (shift, mask) in [(0, (1 << 43) - 1), (43, (1 << 43) - 1), (86, -1)] {
            *sum += ((quanta >> shift) as i64 & mask) as f64 * power_of_two(shift) * self.quantum;
        }
    }
}

/// The least e with 2^e ≥ `bound`, for a positive `bound`.
pub(super) fn exponent_above(bound: f64) -> i32 {
    ((bound.to_bits() - 1) >> 52) as i32 - 1022
}

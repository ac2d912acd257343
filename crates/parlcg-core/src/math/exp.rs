//! The exponential function, with the reduction of Cody and Waite's "Software Manual for the
//! Elementary Functions" (1980).

use core::f64::consts::{LN_2, LOG2_E};

use super::bits::{are_normal, infinity_bits, least_normal_bits, magnitude, nan, rounder};
use super::polynomial::{in_pairs, polynomial, table_for};
use super::tables::{EXP_F32, EXP_F64, LN_2_PARTS_F32, LN_2_PARTS_F64};
use crate::Float;
use crate::arithmetic::Word;
use crate::value::Real;

/// e to the power `x`.
#[inline(always)]
pub fn exp<F: Float>(x: F) -> F {
    if is_moderate(x) { exp_of_moderate(x) } else { exp_of_any(x) }
}

/// Whether e^`x` is surely a normal number.
#[inline(always)]
pub fn is_moderate<F: Real>(x: F) -> bool {
    magnitude(x) < F::from_f64(LN_2 * (bias::<F>() - 2.0)).to_word()
}

/// [`exp`], if `x` [`is_moderate`].
#[inline(always)]
pub fn exp_of_moderate<F: Real>(x: F) -> F {
    let power = Reduced::of(x);
    F::from_word(power.unchecked(power.near_one()))
}

/// [`exp`], with no branch that a vector could not do without.
#[inline(always)]
pub fn exp_of_any<F: Real>(x: F) -> F {
    let is_nan = magnitude(x) > infinity_bits::<F>();
    let power = Reduced::clamped(if is_nan { F::from_f64(0.0) } else { x });
    if is_nan { nan() } else { power.scaled(power.near_one()) }
}

/// The distributions' e^`x`, whose last bit can differ from that of [`exp`]. `x` must not be NaN.
#[inline(always)]
pub fn exp_of_number<F: Real>(x: F) -> F {
    let power = Reduced::clamped(x);
    let r = power.high - power.low;
    power.scaled(F::from_f64(1.0) + (r + r * r * polynomial(table_for(&EXP_F32, &EXP_F64), r)))
}

/// e^(`x` + `tail`), where the tail is far less than 1 unless the result is out of range.
///
/// Before its last rounding it is within half a unit, so a result that is a float is found exactly.
#[inline(always)]
pub fn exp_of_sum(x: f64, tail: f64) -> f64 {
    let power = Reduced::clamped(x);
    let low = if power.x == x { tail } else { 0.0 } - power.low;
    let (r, leading) = (power.high + low, 1.0 + power.high);
    let rounded_off = 1.0 - leading + power.high;
    power.scaled(leading + (rounded_off + low + r * r * in_pairs(&EXP_F64, r)))
}

#[inline(always)]
fn bias<F: Real>() -> f64 {
    u32::from_low(F::from_f64(1.0).to_word() >> F::FRACTION_BITS).into()
}

/// x = k·ln 2 + `high` - `low`, of which `high` is exact.
struct Reduced<F> {
    x: F,
    /// Its last bits are k.
    rounded: F,
    high: F,
    low: F,
}

impl<F: Real> Reduced<F> {
    #[inline(always)]
    fn of(x: F) -> Self {
        let rounded = x * F::from_f64(LOG2_E) + rounder();
        let (k, ln_2) = (rounded - rounder(), table_for::<F>(&LN_2_PARTS_F32, &LN_2_PARTS_F64));
        Self { x, rounded, high: x - k * ln_2[0], low: k * ln_2[1] }
    }

    /// Beyond the two ends the result is settled, and within them no exponent wraps around.
    #[inline(always)]
    fn clamped(x: F) -> Self {
        let lowest = F::from_f64(-LN_2 * (bias::<F>() + f64::from(F::FRACTION_BITS) + 1.0));
        let highest = F::from_f64(LN_2 * (bias::<F>() + 1.25));
        let x = if x < lowest { lowest } else { x };
        Self::of(if x > highest { highest } else { x })
    }

    /// e^x / 2^k.
    #[inline(always)]
    fn near_one(&self) -> F {
        let r = self.high - self.low;
        F::from_f64(1.0) + (r + r * r * in_pairs(table_for(&EXP_F32, &EXP_F64), r))
    }

    /// The bits of `near_one`·2^k, if that is a normal number.
    #[inline(always)]
    fn unchecked(&self, near_one: F) -> F::Bits {
        near_one.to_word().wrapping_add(self.rounded.to_word() << F::FRACTION_BITS)
    }

    /// `near_one`·2^k.
    #[inline(always)]
    fn scaled(&self, near_one: F) -> F {
        let (bits, one) = (self.unchecked(near_one), F::from_f64(1.0));
        if are_normal::<F>(bits) {
            F::from_word(bits)
        } else if self.x > F::from_f64(0.0) {
            F::from_word(infinity_bits::<F>())
        } else {
            // Some programs flush subnormal results to zero. Adding 1 to the result's share of the
            // least normal number rounds it at the same place.
            let share = bits.wrapping_add(one.to_word()).wrapping_sub(least_normal_bits::<F>());
            F::from_word((F::from_word(share) + one).to_word().wrapping_sub(one.to_word()))
        }
    }
}

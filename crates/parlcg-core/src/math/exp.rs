//! The exponential function, with the reduction of Cody and Waite's "Software Manual for the
//! Elementary Functions" (1980).

use core::f64::consts::{LN_2, LOG2_E};

use super::polynomial::{polynomial, table_for};
use super::tables::{EXP_F32, EXP_F64, LN_2_PARTS_F32, LN_2_PARTS_F64};
use crate::arithmetic::{Word, power_of_two};
use crate::value::Real;

/// e^`x`, which is 0 or infinite beyond the range of `F`. `x` must not be NaN.
#[inline(always)]
pub fn exp<F: Real>(x: F) -> F {
    let constant = F::from_f64;
    let (one, infinity) = (constant(1.0).to_word(), constant(f64::INFINITY).to_word());
    let least_normal = F::Bits::from(1) << F::FRACTION_BITS;

    // Beyond these the result is settled, and within them no exponent wraps around.
    let bias = f64::from(u32::from_low(one >> F::FRACTION_BITS));
    let lowest = constant(-LN_2 * (bias + f64::from(F::FRACTION_BITS) + 1.0));
    let highest = constant(LN_2 * (bias + 1.25));
    let x = if x < lowest { lowest } else { x };
    let x = if x > highest { highest } else { x };

    // x = k·ln 2 + r. Adding the rounder leaves the whole number k in the low bits.
    let rounder = constant(1.5 * power_of_two(F::FRACTION_BITS as i32));
    let rounded = x * constant(LOG2_E) + rounder;
    let (k, ln_2) = (rounded - rounder, table_for::<F>(&LN_2_PARTS_F32, &LN_2_PARTS_F64));
    let r = x - k * ln_2[0] - k * ln_2[1];
    let near_one = constant(1.0) + (r + r * r * polynomial(table_for(&EXP_F32, &EXP_F64), r));

    let bits = near_one.to_word().wrapping_add(rounded.to_word() << F::FRACTION_BITS);
    if bits.wrapping_sub(least_normal) < infinity.wrapping_sub(least_normal) {
        F::from_word(bits)
    } else if x > constant(0.0) {
        F::from_word(infinity)
    } else {
        // Some programs flush subnormal results to zero. Adding 1 to the result's share of the
        // least normal number rounds it at the same place.
        let share = F::from_word(bits.wrapping_add(one).wrapping_sub(least_normal));
        F::from_word((share + constant(1.0)).to_word().wrapping_sub(one))
    }
}

//! The natural logarithm.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

use super::polynomial::{polynomial, table_for};
use super::tables::{LOGARITHM_F32, LOGARITHM_F64};
use crate::arithmetic::{Word, power_of_two};
use crate::value::Real;

/// -ln(1 - p), where p = (`word` + ½) / 2^w.
#[inline(always)]
pub fn exponential_quantile<F: Real>(word: F::Bits) -> F {
    let constant = F::from_f64;
    let probability = |word| {
        (F::from_unsigned(word) + constant(0.5)) * constant(power_of_two(-(F::Bits::BITS as i32)))
    };
    // Write 1 - p as (1 + f) / 2^halvings, with 1 + f from √½ to √2.
    let rest = probability(!word).to_word();
    let below_root_two = constant(2.0 * FRAC_1_SQRT_2).to_word().wrapping_sub(1.into());
    let halvings = below_root_two.wrapping_sub(rest) >> F::FRACTION_BITS;
    let f = if halvings == 0.into() {
        // Rounding 1 - p has lost the digits of a small p.
        -probability(word)
    } else {
        F::from_word(rest.wrapping_add(halvings << F::FRACTION_BITS)) - constant(1.0)
    };
    F::from_signed(halvings) * constant(LN_2) - ln_near_one(f)
}

/// ln(1 + `f`), for 1 + `f` from √½ to √2.
#[inline(always)]
fn ln_near_one<F: Real>(f: F) -> F {
    f + f * f * polynomial(table_for(&LOGARITHM_F32, &LOGARITHM_F64), f)
}

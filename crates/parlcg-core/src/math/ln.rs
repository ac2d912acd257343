//! The natural logarithm.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

use super::bits::{are_normal, infinity_bits, magnitude, nan, normalised};
use super::polynomial::{in_pairs, polynomial, table_for};
use super::tables::{
    ATANH_F32, ATANH_F64, LN_2_PARTS_F32, LN_2_PARTS_F64, LOGARITHM_F32, LOGARITHM_F64,
};
use crate::Float;
use crate::arithmetic::Word;
use crate::value::Real;

/// No [`exponential_quantile`] is as large.
pub const EXPONENTIAL_REACH: f64 = 45.06;

/// -ln(1 - p), where p = (`word` + ½) / 2^w.
#[inline(always)]
pub fn exponential_quantile<F: Real>(word: F::Bits) -> F {
    let constant = F::from_f64;
    // Write 1 - p as (1 + f) / 2^halvings, with 1 + f from √½ to √2. If that needs no halving, f is
    // -p itself, whose digits 1 - p would lose.
    let is_small = !word >= least_rounding_to_root_half::<F>();
    let scaled = F::from_unsigned(if is_small { word } else { !word }) + constant(0.5);
    let share = scaled.to_word().wrapping_sub(F::Bits::from(F::Bits::BITS) << F::FRACTION_BITS);
    let below_root_two = constant(2.0 * FRAC_1_SQRT_2).to_word().wrapping_sub(1.into());
    let halvings = below_root_two.wrapping_sub(share) >> F::FRACTION_BITS;
    let halvings = if is_small { 0.into() } else { halvings };
    // Operations on floats limit a GPU, so the sign too is set in the bits.
    let change = if is_small { constant(-0.0).to_word() } else { halvings << F::FRACTION_BITS };
    let f = F::from_word(share.wrapping_add(change)) - constant(if is_small { 0.0 } else { 1.0 });
    F::from_signed(halvings) * constant(LN_2)
        - (f + f * f * polynomial(table_for(&LOGARITHM_F32, &LOGARITHM_F64), f))
}

/// The least word that is √½·2^w as a float. A tie goes to the even significand.
#[inline(always)]
fn least_rounding_to_root_half<F: Real>() -> F::Bits {
    let (root_half, one) = (F::from_f64(FRAC_1_SQRT_2).to_word(), F::Bits::from(1));
    let dropped = F::Bits::BITS - 1 - F::FRACTION_BITS;
    let exactly = root_half << dropped | one << (F::Bits::BITS - 1);
    exactly.wrapping_sub(one << (dropped - 1)).wrapping_add(root_half & one)
}

/// The natural logarithm.
#[inline(always)]
pub fn log<F: Float>(x: F) -> F {
    if are_normal::<F>(x.to_word()) { log_of_scaled(x, None) } else { log_of_any(x) }
}

/// [`log`], with no branch that a vector could not do without.
#[inline(always)]
pub fn log_of_any<F: Real>(x: F) -> F {
    let (normal, exponent) = normalised(x);
    match x.to_word() {
        _ if magnitude(x) == F::Bits::default() => F::from_f64(f64::NEG_INFINITY),
        bits if bits > infinity_bits::<F>() => nan(),
        bits if bits == infinity_bits::<F>() => x,
        _ => log_of_scaled(normal, Some(exponent)),
    }
}

/// ln(`x`·2^`exponent`), for a positive, normal `x`.
#[inline(always)]
pub fn log_of_scaled<F: Real>(x: F, exponent: Option<F>) -> F {
    let ((k, f), ln_2) = (split(x), table_for::<F>(&LN_2_PARTS_F32, &LN_2_PARTS_F64));
    let (k, s) = (exponent.map_or(k, |it| k + it), f / (F::from_f64(2.0) + f));
    // The terms of `excess_near_one`, in an order in which they wait less for each other.
    let higher = s * (s * s) * in_pairs(table_for(&ATANH_F32, &ATANH_F64), s * s);
    k * ln_2[0] + (f + (higher + (k * ln_2[1] - s * f)))
}

/// The distributions' ln `x`, which is less exact than [`log`], for a positive, normal `x`.
#[inline(always)]
pub fn ln<F: Real>(x: F) -> F {
    let (doublings, f) = split(x);
    doublings * F::from_f64(LN_2) + (f + excess_near_one(f))
}

/// ln(1 + `x`), for `x` from above -1 to 0.
#[inline(always)]
pub fn ln_1p(x: f64) -> f64 {
    x + ln_1p_excess(x)
}

/// ln(1 + `x`) - `x`, for `x` above -1. It keeps its digits however small `x` is.
#[inline(always)]
pub fn ln_1p_excess<F: Real>(x: F) -> F {
    let (doublings, f) = split(F::from_f64(1.0) + x);
    let f = if doublings == F::from_f64(0.0) { x } else { f };
    doublings * F::from_f64(LN_2) + (f - x) + excess_near_one(f)
}

/// The k and f with `x` = 2^k·(1 + f), and 1 + f from √½ to √2.
#[inline(always)]
pub fn split<F: Real>(x: F) -> (F, F) {
    let (one, root_half) = (F::from_f64(1.0), F::from_f64(FRAC_1_SQRT_2).to_word());
    let exponent = |bits: F::Bits| F::from_signed(bits >> F::FRACTION_BITS);
    // This carries into the exponent just where the significand reaches √2.
    let moved = x.to_word().wrapping_add(one.to_word().wrapping_sub(root_half));
    let fraction = moved & !(!F::Bits::default() << F::FRACTION_BITS);
    (
        exponent(moved) - exponent(one.to_word()),
        F::from_word(root_half.wrapping_add(fraction)) - one,
    )
}

/// ln(1 + `f`) - `f`, for 1 + `f` from √½ to √2.
///
/// ln(1 + f) is 2·atanh s, and 2s is f - s·f. The division repays itself, since this polynomial is a
/// third as long as that of [`exponential_quantile`], and a rejection loop waits for each term.
#[inline(always)]
fn excess_near_one<F: Real>(f: F) -> F {
    let s = f / (F::from_f64(2.0) + f);
    s * (s * s * polynomial(table_for(&ATANH_F32, &ATANH_F64), s * s) - f)
}

//! Powers, as e^(y·ln x). The product magnifies the logarithm's error, so that has 64 good bits.

use super::bits::{are_normal, infinity_bits, magnitude, nan, normalised, rounder, sign_bit};
use super::exp::exp_of_sum;
use super::ln::split;
use super::polynomial::in_pairs;
use super::rounding::narrow;
use super::tables::{ATANH_TAIL_F64, LN_2_PARTS_F64, SHORT_EXP2_F64, SHORT_LOG2_F64};
use crate::Float;
use crate::arithmetic::Word;
use crate::value::Real;

/// `x` to the power `y`. It is exact where the power is a normal float, as 10² is.
#[inline(always)]
pub fn pow<F: Float>(x: F, y: F) -> F {
    if are_ordinary(x, y) { pow_of_scaled(x, None, y) } else { pow_of_any(x, y) }
}

/// Whether `x` is positive and normal, and `y` is finite.
#[inline(always)]
pub fn are_ordinary<F: Real>(x: F, y: F) -> bool {
    are_normal::<F>(x.to_word()) & (magnitude(y) < infinity_bits::<F>())
}

/// (`x`·2^`exponent`)^`y`, if `x` and `y` [`are_ordinary`].
#[inline(always)]
pub fn pow_of_scaled<F: Real>(x: F, exponent: Option<F>, y: F) -> F {
    let (x, exponent, y) = (x.to_f64(), exponent.map(F::to_f64), y.to_f64());
    if size_of::<F>() == size_of::<f32>() {
        return narrow(short_pow(x, exponent, y));
    }
    let ((high, low), y_high) = (long_log(x, exponent), leading(y, 26));
    F::from_f64(exp_of_sum(y_high * high, (y - y_high) * high + y * low))
}

/// The same power to 28 bits, or one that is as far beyond the range of `f32`.
#[inline(always)]
fn short_pow(x: f64, exponent: Option<f64>, y: f64) -> f64 {
    let (k, f) = split(x);
    let (k, s) = (exponent.map_or(k, |it| k + it), f / (2.0 + f));
    let doublings = y * k + y * s * in_pairs(&SHORT_LOG2_F64, s * s);
    let doublings = if doublings < -160.0 { -160.0 } else { doublings };
    let doublings = if doublings > 160.0 { 160.0 } else { doublings };
    let rounded = doublings + rounder::<f64>();
    let near_one = in_pairs(&SHORT_EXP2_F64, doublings - (rounded - rounder::<f64>()));
    f64::from_bits(near_one.to_bits().wrapping_add(rounded.to_bits() << 52))
}

#[cfg_attr(target_arch = "nvptx64", inline(always))]
#[cfg_attr(not(target_arch = "nvptx64"), cold)]
fn pow_of_any<F: Real>(x: F, y: F) -> F {
    let (zero, one, infinity) = (F::Bits::default(), F::from_f64(1.0), infinity_bits::<F>());
    let (base, is_negative) = (magnitude(x), |it: F| it.to_word() != magnitude(it));
    if magnitude(y) == zero || x.to_word() == one.to_word() {
        return one;
    }
    let (is_whole, is_odd) = parity(y);
    let is_end = base == zero || base == infinity;
    if base > infinity || magnitude(y) > infinity || (is_negative(x) && !is_end && !is_whole) {
        return nan();
    }
    let size = if base == one.to_word() {
        base
    } else if is_end || magnitude(y) == infinity {
        if (base > one.to_word()) == is_negative(y) { zero } else { infinity }
    } else {
        let (normal, exponent) = normalised(F::from_word(base));
        pow_of_scaled(normal, Some(exponent), y).to_word()
    };
    F::from_word(if is_negative(x) && is_odd { size | sign_bit::<F>() } else { size })
}

/// Whether `y`, which is not 0, is whole or infinite, and whether it is odd.
#[inline(always)]
fn parity<F: Real>(y: F) -> (bool, bool) {
    let exponent = |x: F| u32::from_low(magnitude(x) >> F::FRACTION_BITS);
    match exponent(y).checked_sub(exponent(F::from_f64(1.0))) {
        None => (false, false),
        Some(doublings) if doublings > F::FRACTION_BITS => (true, false),
        Some(doublings) => {
            // For 1, the units' bit is the last of the exponent, which is set.
            let from_units = y.to_word() << (F::Bits::BITS - 1 - F::FRACTION_BITS + doublings);
            (from_units << 1 == F::Bits::default(), from_units == sign_bit::<F>())
        }
    }
}

/// ln(`x`·2^`exponent`), as its first 26 bits and the rest.
///
/// ln(1 + f) is 2·atanh s + 2·atanh u, where s has so few bits that its cube is exact, and u is tiny.
#[inline(always)]
fn long_log(x: f64, exponent: Option<f64>) -> (f64, f64) {
    let (k, f) = split(x);
    let (k, s, f_high) =
        (exponent.map_or(k, |it| k + it), leading(f / (2.0 + f), 17), leading(f, 26));
    let u = (f - 2.0 * s - s * f_high - s * (f - f_high)) / (2.0 + f - s * f);

    let (square, cube) = (s * s, s * s * s);
    let second = cube * (2.0 / 3.0);
    let of_second = (2.0 * (cube - second) - second) * (1.0 / 3.0);
    let (two_terms, of_two_terms) = sum_and_error(2.0 * s, second);
    let (large, of_large) = sum_and_error(k * LN_2_PARTS_F64[0], two_terms);
    let errors = of_second + of_two_terms + (of_large + k * LN_2_PARTS_F64[1]);
    let small = cube * square * in_pairs(&ATANH_TAIL_F64, square)
        + (u * (2.0 + u * u * (2.0 / 3.0)) + errors);
    let high = leading(large + small, 26);
    (high, large - high + small)
}

/// `x`, cut off after so many bits.
#[inline(always)]
fn leading(x: f64, bits: u32) -> f64 {
    f64::from_bits(x.to_bits() & u64::MAX << (f64::MANTISSA_DIGITS - bits))
}

/// The sum, and what it rounds off. The first must be the larger, or 0.
#[inline(always)]
fn sum_and_error(larger: f64, smaller: f64) -> (f64, f64) {
    let sum = larger + smaller;
    (sum, larger - sum + smaller)
}

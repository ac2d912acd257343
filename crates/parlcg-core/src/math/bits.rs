//! Floats by their bits, which no setting of the processor can flush to zero.

use crate::arithmetic::{Word, power_of_two};
use crate::value::Real;

#[inline(always)]
pub fn sign_bit<F: Real>() -> F::Bits {
    F::from_f64(-0.0).to_word()
}

/// Magnitudes order as these do, with NaN last.
#[inline(always)]
pub fn magnitude<F: Real>(x: F) -> F::Bits {
    x.to_word() & !sign_bit::<F>()
}

/// |`x`|.
#[inline(always)]
pub fn size<F: Real>(x: F) -> F {
    F::from_word(magnitude(x))
}

#[inline(always)]
pub fn infinity_bits<F: Real>() -> F::Bits {
    F::from_f64(f64::INFINITY).to_word()
}

#[inline(always)]
pub fn least_normal_bits<F: Real>() -> F::Bits {
    F::Bits::from(1) << F::FRACTION_BITS
}

/// Whether these are the bits of a positive number that is neither subnormal nor infinite.
#[inline(always)]
pub fn are_normal<F: Real>(bits: F::Bits) -> bool {
    let least = least_normal_bits::<F>();
    bits.wrapping_sub(least) < infinity_bits::<F>().wrapping_sub(least)
}

/// The one NaN that is ever returned. Those that arithmetic makes differ between processors.
#[inline(always)]
pub fn nan<F: Real>() -> F {
    F::from_word(infinity_bits::<F>() | least_normal_bits::<F>() >> 1)
}

/// Adding this to a number of modest size rounds it to a whole one, in the last bits of the sum.
#[inline(always)]
pub fn rounder<F: Real>() -> F {
    F::from_f64(1.5 * power_of_two(F::FRACTION_BITS as i32))
}

/// A positive `x` as a normal number, and the power of two that then gives `x`.
#[inline(always)]
pub fn normalised<F: Real>(x: F) -> (F, F) {
    let bias = u32::from_low(F::from_f64(1.0).to_word() >> F::FRACTION_BITS);
    if x.to_word() >= least_normal_bits::<F>() {
        return (x, F::from_f64(0.0));
    }
    // The fraction of a subnormal number is a count of the least one.
    let first = F::from_f64(power_of_two(F::FRACTION_BITS as i32));
    let count = F::from_word(first.to_word() | x.to_word()) - first;
    (count, F::from_f64(-f64::from(bias + F::FRACTION_BITS - 1)))
}

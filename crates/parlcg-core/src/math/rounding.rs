//! Operations that IEEE 754 defines exactly, but that `core` lacks or a program's flags can change.

#[cfg(target_arch = "nvptx64")]
pub use core::{f32::math::sqrt as sqrtf, f64::math::sqrt};

#[cfg(not(target_arch = "nvptx64"))]
pub use libm::sqrtf;

#[cfg(not(any(target_arch = "nvptx64", feature = "std")))]
pub use libm::sqrt;

/// Unlike libm's, this can run in vector lanes.
#[cfg(all(not(target_arch = "nvptx64"), feature = "std"))]
#[inline(always)]
pub fn sqrt(x: f64) -> f64 {
    extern crate std;
    x.sqrt()
}

use super::bits::rounder;
use crate::arithmetic::{Word, power_of_two};
use crate::value::Real;

/// The square root, in either type.
#[inline(always)]
pub fn root<F: Real>(x: F) -> F {
    match size_of::<F>() {
        4 => bytemuck::cast(sqrtf(bytemuck::cast(x))),
        _ => bytemuck::cast(sqrt(bytemuck::cast(x))),
    }
}

/// The whole number nearest to `x`, with ties to even, if |`x`| is below 2^51.
#[inline(always)]
pub fn nearest_whole(x: f64) -> f64 {
    x + rounder::<f64>() - rounder::<f64>()
}

/// [`nearest_whole`] as an integer, if `x` is not negative. A cast takes a GPU several times as long.
#[inline(always)]
pub fn nearest_integer(x: f64) -> u64 {
    // The 2 makes even the low half need a subtraction. Without one, a kernel stores that half
    // straight from a register of floats, and drivers up to CUDA 13.0 then convert the number.
    let offset = rounder::<f64>() + 2.0;
    (x + offset).to_bits().wrapping_sub(offset.to_bits())
}

/// The `F` nearest to `x`, even in a program that flushes subnormal results to zero.
#[inline(always)]
pub fn narrow<F: Real>(x: f64) -> F {
    if size_of::<F>() == size_of::<f64>() || x.abs() >= f32::MIN_POSITIVE.into() {
        return F::from_f64(x);
    }
    // The last place of this sum is the least `f32`.
    let magnitude = (x.abs() + power_of_two(52 - 149)).to_bits() as u32;
    F::from_word(Word::from_low(magnitude | u32::from(x.is_sign_negative()) << 31))
}

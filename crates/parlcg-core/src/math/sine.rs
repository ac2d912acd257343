//! The sine and the cosine.

use super::bits::{infinity_bits, magnitude, nan, sign_bit, size};
use super::polynomial::{in_pairs, table_for};
use super::quadrant::{Angle, is_near};
use super::tables::{COSINE_F32, COSINE_F64, SINE_F32, SINE_F64};
use crate::Float;
use crate::arithmetic::{Word, power_of_two};
use crate::value::Real;

/// The sine of `x` radians.
#[inline(always)]
pub fn sin<F: Float>(x: F) -> F {
    if is_near(x) { Angle::near(size(x)).sine_of(x) } else { far_wave::<F, false>(x) }
}

/// The cosine of `x` radians.
#[inline(always)]
pub fn cos<F: Float>(x: F) -> F {
    if is_near(x) { Angle::near(size(x)).cosine() } else { far_wave::<F, true>(x) }
}

#[cfg_attr(target_arch = "nvptx64", inline(always))]
#[cfg_attr(not(target_arch = "nvptx64"), cold)]
fn far_wave<F: Real, const IS_COSINE: bool>(x: F) -> F {
    if magnitude(x) >= infinity_bits::<F>() {
        return nan();
    }
    let wide = size(x).to_f64();
    let angle = Angle::narrowed(if is_near(wide) { Angle::near(wide) } else { Angle::far(wide) });
    if IS_COSINE { angle.cosine() } else { angle.sine_of(x) }
}

impl<F: Real> Angle<F> {
    /// The sine of `x`, whose magnitude is this angle.
    #[inline(always)]
    pub fn sine_of(self, x: F) -> F {
        // A subnormal number would be lost in a program that flushes them.
        let is_tiny = magnitude(x) < F::from_f64(power_of_two(-30)).to_word();
        let size = if is_tiny { magnitude(x) } else { self.sine().to_word() };
        F::from_word(size ^ x.to_word() & sign_bit::<F>())
    }

    #[inline(always)]
    pub fn sine(self) -> F {
        let (r, square) = (self.rest, self.rest * self.rest);
        let sine = r + r * square * in_pairs(table_for(&SINE_F32, &SINE_F64), square);
        let cosine =
            F::from_f64(1.0) + square * in_pairs(table_for(&COSINE_F32, &COSINE_F64), square);
        // By a mask, since a CPU could not predict a branch.
        let if_odd = F::Bits::default().wrapping_sub(self.quadrant & 1.into());
        let size = sine.to_word() & !if_odd | cosine.to_word() & if_odd;
        F::from_word(size ^ (self.quadrant << (F::Bits::BITS - 2)) & sign_bit::<F>())
    }

    #[inline(always)]
    pub fn cosine(self) -> F {
        Self { quadrant: self.quadrant.wrapping_add(1.into()), ..self }.sine()
    }
}

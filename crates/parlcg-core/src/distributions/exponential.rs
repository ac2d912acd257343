//! The inverse of the exponential distribution function, from a logarithm of our own.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

use super::shape::{Form, Scaled, Unit};
use super::{Distribution, Shaped, polynomial};
use crate::arithmetic::{Word, power_of_two};
use crate::value::Real;
use crate::{Float, ParameterError};

/// The exponential distribution: -ln(1 - p)·scale, from one `u32` for `f32` and one `u64` for `f64`.
///
/// Values are positive, and accurate to a relative 4e-7 (`f32`) or 2e-15 (`f64`). They reach 22.87
/// or 45.05 times the scale.
///
/// ```
/// use parlcg_core::{Exponential, Pcg64Dxsm, prelude::*};
///
/// let free_path: f32 = Pcg64Dxsm::seed_from_u64(1).draw(&Exponential::new(0.5)?);
/// assert!(free_path > 0.0);
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Exponential<T: Float> {
    scale: T,
}

impl<T: Float> Exponential<T> {
    /// Rate 1.
    #[inline]
    pub fn standard() -> Self {
        Self { scale: T::from_f64(1.0) }
    }

    /// The given rate, and so the scale 1/`rate`.
    ///
    /// # Errors
    /// If `rate` is not finite and positive, or if a value could overflow or round to zero.
    pub fn new(rate: T) -> Result<Self, ParameterError> {
        ParameterError::check_positive("the rate", rate)?;
        Self { scale: T::from_f64(1.0) / rate }.within_range()
    }

    /// The given scale, which is the mean.
    ///
    /// # Errors
    /// If `scale` is not finite and positive, or if a value could overflow or round to zero.
    pub fn with_scale(scale: T) -> Result<Self, ParameterError> {
        ParameterError::check_positive("the scale", scale)?;
        Self { scale }.within_range()
    }

    fn within_range(self) -> Result<Self, ParameterError> {
        if !self.shape(Unit::Truncated).bound().is_finite() {
            return Err(ParameterError::Overflow(T::TYPE));
        }
        let least = quantile::<T>(0.into()) * self.scale;
        (least.to_f64() > 0.0).then_some(self).ok_or(ParameterError::Underflow(T::TYPE))
    }
}

impl<T: Float> Distribution for Exponential<T> {
    type Value = T;
}

impl<T: Float> Shaped<T> for Exponential<T> {
    type Shape = Scaled<T>;

    #[inline(always)]
    fn shape(&self, _: Unit) -> Scaled<T> {
        Scaled { scale: self.scale, ..Scaled::plain(Form::Exponential, Unit::Truncated) }
    }
}

/// -ln(1 - p), where p = (`word` + ½) / 2^w.
#[inline(always)]
pub fn quantile<F: Real>(word: F::Bits) -> F {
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
    let logarithm = f + f * f * polynomial(F::logarithm_coefficients(), f);
    F::from_signed(halvings) * constant(LN_2) - logarithm
}

//! The normal distribution, by inverting its distribution function.

use super::sampler::{Context, Sampler, magnitude_at_ends};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::{Float, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "normal",
    parameters: &["mean", "sd"],
    defaults: &[0.0, 1.0],
    domain: Domain::Real,
    python: Some(Method {
        name: "normal",
        parameters: &["loc", "scale"],
        defaults: &[0.0, 1.0],
        summary: "Normal floats, with mean `loc` and standard deviation `scale`. Not NumPy's.",
    }),
}];

/// The normal distribution: mean + sd·Φ⁻¹(p), from one `u32` for `f32` and one `u64` for `f64`.
///
/// Φ⁻¹ is accurate to 4e-7 (`f32`) or 2e-15 (`f64`) of max(1, |z|), and reaches ±6.33 or ±9.15.
///
/// ```
/// use parlcg_core::{Normal, Pcg64Dxsm, prelude::*};
///
/// let height = Normal::new(170.0, 10.0)?;
/// let x: f64 = Pcg64Dxsm::seed_from_u64(1).draw(&height);
/// assert!((75.0..265.0).contains(&x));
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Normal<T: Float> {
    mean: T,
    sd: T,
    /// Spares each value a product and a sum that would not change it.
    is_standard: bool,
}

impl<T: Float> Normal<T> {
    /// Mean 0 and standard deviation 1.
    #[inline]
    pub fn standard() -> Self {
        Self { mean: T::from_f64(0.0), sd: T::from_f64(1.0), is_standard: true }
    }

    /// The given mean and standard deviation.
    ///
    /// # Errors
    /// If either is not finite, if `sd` is negative, or if a value could overflow.
    #[inline(always)]
    pub fn new(mean: T, sd: T) -> Result<Self, ParameterError> {
        ParameterError::check_finite("the mean", mean)?;
        ParameterError::check_not_negative("the standard deviation", sd)?;
        let normal = Self { mean, sd, is_standard: (mean.to_f64(), sd.to_f64()) == (0.0, 1.0) };
        let is_modest = |it: T| it.to_f64().abs() < 1e30;
        let fits = (is_modest(mean) && is_modest(sd)) || magnitude_at_ends(&normal).is_finite();
        fits.then_some(normal).ok_or(ParameterError::Overflow(T::TYPE))
    }
}

impl<T: Float> FromArguments for Normal<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?, arguments[1].float()?)?)
    }
}

impl<T: Float> Sampler for Normal<T> {
    type Word = T::Bits;
    type Value = T;
    const TRANSFORMS_NORMAL: bool = true;

    #[inline(always)]
    fn sample(&self, word: T::Bits, context: &impl Context) -> T {
        let z = context.normal(word);
        if self.is_standard { z } else { self.mean + self.sd * z }
    }

    fn bound(&self) -> Option<f64> {
        Some(magnitude_at_ends(self))
    }

    #[inline(always)]
    fn path(&self) -> u32 {
        self.is_standard.into()
    }

    #[inline(always)]
    fn with_path(self, path: u32) -> Self {
        Self { is_standard: path == 1, ..self }
    }
}

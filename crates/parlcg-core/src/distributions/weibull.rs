//! The Weibull distribution, as a power of an exponential value.

use core::f64::consts::LN_2;

use super::sampler::{Context, Sampler, magnitude_at_ends};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::math::{exp_of_number, exponential_quantile, ln};
use crate::reduce::window::Window;
use crate::{Float, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "weibull",
    parameters: &["a"],
    defaults: &[],
    domain: Domain::Real,
    python: Some(Method {
        name: "weibull",
        parameters: &["a"],
        defaults: &[],
        summary: "Weibull floats, with shape `a` and scale 1. Not NumPy's.",
    }),
}];

/// The Weibull distribution: y^(1/shape), where y is the value of
/// [`Exponential::standard`](crate::Exponential::standard) at the same place.
///
/// A value beyond the range of its type is 0 or infinite, as in NumPy.
///
/// ```
/// use parlcg_core::{Pcg64Dxsm, Weibull, prelude::*};
///
/// let lifetime: f64 = Pcg64Dxsm::seed_from_u64(1).draw(&Weibull::new(1.5)?);
/// assert!(lifetime > 0.0);
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Weibull<T: Float> {
    inverse_shape: T,
}

impl<T: Float> Weibull<T> {
    /// The given shape, and the scale 1.
    ///
    /// # Errors
    /// Unless `shape` is from 1e-30 to 1e30.
    #[inline(always)]
    pub fn new(shape: T) -> Result<Self, ParameterError> {
        ParameterError::check_within("the shape", shape, 1e-30..=1e30)?;
        Ok(Self { inverse_shape: T::from_f64(1.0) / shape })
    }

    #[inline(always)]
    fn power(&self, exponential: T) -> T {
        exp_of_number(ln(exponential) * self.inverse_shape)
    }
}

impl<T: Float> FromArguments for Weibull<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?)?)
    }
}

impl<T: Float> Sampler for Weibull<T> {
    type Word = T::Bits;
    type Value = T;

    #[inline(always)]
    fn sample(&self, word: T::Bits, _: &impl Context) -> T {
        self.power(exponential_quantile(word))
    }

    fn bound(&self) -> Option<f64> {
        let (median, greatest) = (self.power(T::from_f64(LN_2)).to_f64(), magnitude_at_ends(self));
        Window::keeps_whole(median, greatest).then_some(greatest)
    }
}

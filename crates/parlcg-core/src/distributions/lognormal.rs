//! The log-normal distribution, as the exponential function of a normal value.

use super::sampler::{Context, Sampler, magnitude_at_ends};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::math::exp_of_number;
use crate::reduce::window::Window;
use crate::{Float, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "lognormal",
    parameters: &["mean", "sigma"],
    defaults: &[0.0, 1.0],
    domain: Domain::Real,
    python: Some(Method {
        name: "lognormal",
        parameters: &["mean", "sigma"],
        defaults: &[0.0, 1.0],
        summary: "Floats whose logarithm is `normal(mean, sigma)`. Not NumPy's.",
    }),
}];

/// The log-normal distribution: e^x, where x is the value of [`Normal`](crate::Normal) with the
/// same parameters at the same place.
///
/// A value beyond the range of its type is 0 or infinite, as in NumPy.
///
/// ```
/// use parlcg_core::{LogNormal, Pcg64Dxsm, prelude::*};
///
/// let growth: f64 = Pcg64Dxsm::seed_from_u64(1).draw(&LogNormal::new(0.05, 0.2)?);
/// assert!((0.1..7.0).contains(&growth));
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LogNormal<T: Float> {
    mean: T,
    sigma: T,
}

impl<T: Float> LogNormal<T> {
    /// Values whose logarithm has this mean and standard deviation.
    ///
    /// # Errors
    /// If either is not finite, or `sigma` is negative.
    #[inline(always)]
    pub fn new(mean: T, sigma: T) -> Result<Self, ParameterError> {
        ParameterError::check_finite("the mean", mean)?;
        ParameterError::check_not_negative("sigma", sigma)?;
        Ok(Self { mean, sigma })
    }
}

impl<T: Float> FromArguments for LogNormal<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?, arguments[1].float()?)?)
    }
}

impl<T: Float> Sampler for LogNormal<T> {
    type Word = T::Bits;
    type Value = T;
    const TRANSFORMS_NORMAL: bool = true;

    #[inline(always)]
    fn sample(&self, word: T::Bits, context: &impl Context) -> T {
        exp_of_number(self.mean + self.sigma * context.normal(word))
    }

    fn bound(&self) -> Option<f64> {
        let (median, greatest) = (exp_of_number(self.mean).to_f64(), magnitude_at_ends(self));
        Window::keeps_whole(median, greatest).then_some(greatest)
    }
}

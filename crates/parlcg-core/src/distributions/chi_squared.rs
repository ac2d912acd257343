//! The chi-squared distribution, as a gamma distribution.

use super::gamma::Gamma;
use super::limits::POSITIVE;
use super::recipe::Recipe;
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::{Float, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "chisquare",
    parameters: &["df"],
    defaults: &[],
    domain: Domain::Real,
    python: Some(Method {
        name: "chisquare",
        parameters: &["df"],
        defaults: &[],
        summary: "Chi-squared floats, with `df` degrees of freedom. Not NumPy's.",
    }),
}];

/// The chi-squared distribution: the values of [`Gamma`] with the shape df/2 and the scale 2.
///
/// ```
/// use parlcg_core::{ChiSquared, Pcg64Dxsm, prelude::*};
///
/// let statistic: f64 = Pcg64Dxsm::seed_from_u64(1).draw(&ChiSquared::new(5.0)?);
/// assert!(statistic > 0.0);
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ChiSquared<T: Float>(Gamma<T>);

impl<T: Float> ChiSquared<T> {
    /// `df` degrees of freedom, which need not be whole.
    ///
    /// # Errors
    /// Unless `df` is from 1e-100 to 1e100.
    #[inline(always)]
    pub fn new(df: T) -> Result<Self, ParameterError> {
        Gamma::of(0.5 * ParameterError::check_within("df", df, POSITIVE)?, 2.0).map(Self)
    }
}

impl<T: Float> FromArguments for ChiSquared<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?)?)
    }
}

impl<T: Float> Sampler for ChiSquared<T> {
    type Word = u64;
    type Value = T;
    const READS_NORMALS: bool = true;

    #[inline(always)]
    fn sample(&self, word: u64, context: &impl Context) -> T {
        self.0.sample(word, context)
    }

    #[inline(always)]
    fn recipe(&self) -> Option<Recipe> {
        self.0.recipe()
    }

    #[inline(always)]
    fn finish(&self, result: f64) -> T {
        self.0.finish(result)
    }

    fn bound(&self) -> Option<f64> {
        self.0.bound()
    }
}

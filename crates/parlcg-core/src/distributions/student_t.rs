//! Student's t distribution, as a normal value over the root of a gamma value.

use core::marker::PhantomData;

use super::attempts::Attempts;
use super::limits::POSITIVE;
use super::recipe::{Algorithm, Recipe};
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use super::standard_gamma::{Damped, Damping, StandardGamma};
use crate::math::{narrow, normal, sqrt};
use crate::{Float, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "t",
    parameters: &["df"],
    defaults: &[],
    domain: Domain::Real,
    python: Some(Method {
        name: "standard_t",
        parameters: &["df"],
        defaults: &[],
        summary: "Floats from Student's t, with `df` degrees of freedom. Not NumPy's.",
    }),
}];

/// Student's t distribution, from one `u64`. A value too large for its type is infinite.
///
/// ```
/// use parlcg_core::{Pcg64Dxsm, StudentT, prelude::*};
///
/// let shock: f64 = Pcg64Dxsm::seed_from_u64(1).draw(&StudentT::new(4.0)?);
/// assert!(shock.is_finite());
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct StudentT<T: Float> {
    gamma: StandardGamma,
    value: PhantomData<T>,
}

impl<T: Float> StudentT<T> {
    /// `df` degrees of freedom, which need not be whole.
    ///
    /// # Errors
    /// Unless `df` is from 1e-100 to 1e100.
    #[inline(always)]
    pub fn new(df: T) -> Result<Self, ParameterError> {
        let df = ParameterError::check_within("df", df, POSITIVE)?;
        Ok(Self { gamma: StandardGamma::new(0.5 * df), value: PhantomData })
    }
}

/// `z`/√(`gamma`/`shape`).
#[inline(always)]
pub fn t_ratio(z: f64, gamma: Damped, shape: f64, known: Damping) -> f64 {
    Damped { base: sqrt(shape / gamma.base), decay: -0.5 * gamma.decay }
        .times(z.abs(), known)
        .copysign(z)
}

impl<T: Float> FromArguments for StudentT<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?)?)
    }
}

impl<T: Float> Sampler for StudentT<T> {
    type Word = u64;
    type Value = T;
    const READS_NORMALS: bool = true;

    #[inline(always)]
    fn sample(&self, word: u64, context: &impl Context) -> T {
        let attempts = &mut Attempts::new(word);
        narrow(t_ratio(
            attempts.normal(context),
            self.gamma.draw(attempts, context),
            self.gamma.shape,
            Damping::Any,
        ))
    }

    #[inline(always)]
    fn recipe(&self) -> Option<Recipe> {
        Algorithm::StudentT.with(self.gamma.shape, 0.0)
    }

    #[inline(always)]
    fn finish(&self, result: f64) -> T {
        narrow(result)
    }

    fn bound(&self) -> Option<f64> {
        // Below 2 degrees of freedom, the greatest value is too far above the typical ones.
        let least = Damped { base: self.gamma.least_base(), decay: 0.0 };
        (self.gamma.shape >= 1.0).then(|| {
            self.finish(t_ratio(normal::REACH, least, self.gamma.shape, Damping::Any)).to_f64()
        })
    }
}

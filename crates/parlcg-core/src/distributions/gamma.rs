//! The gamma distribution.

use core::marker::PhantomData;

use super::attempts::Attempts;
use super::limits::{NOT_NEGATIVE, POSITIVE};
use super::recipe::{Algorithm, Recipe};
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use super::standard_gamma::{Damping, StandardGamma};
use crate::math::narrow;
use crate::reduce::window::Window;
use crate::{Float, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "gamma",
    parameters: &["shape", "scale"],
    defaults: &[1.0],
    domain: Domain::Real,
    python: Some(Method {
        name: "gamma",
        parameters: &["shape", "scale"],
        defaults: &[1.0],
        summary: "Gamma floats, with mean `shape * scale`. Not NumPy's.",
    }),
}];

/// The gamma distribution, from one `u64`. A value too small for its type is 0.
///
/// ```
/// use parlcg_core::{Gamma, Pcg64Dxsm, prelude::*};
///
/// let wait: f64 = Pcg64Dxsm::seed_from_u64(1).draw(&Gamma::new(2.5, 4.0)?);
/// assert!(wait > 0.0);
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Gamma<T: Float> {
    standard: StandardGamma,
    scale: f64,
    value: PhantomData<T>,
}

impl<T: Float> Gamma<T> {
    /// Values with the mean `shape`·`scale`.
    ///
    /// # Errors
    /// Unless `shape` is from 0 to 1e100 and `scale` is 0 or from 1e-100 to 1e100, or if a value
    /// could overflow.
    #[inline(always)]
    pub fn new(shape: T, scale: T) -> Result<Self, ParameterError> {
        let shape = ParameterError::check_within("the shape", shape, NOT_NEGATIVE)?;
        if scale.to_f64() == 0.0 {
            return Self::of(shape, 0.0);
        }
        Self::of(shape, ParameterError::check_within("the scale", scale, POSITIVE)?)
    }

    /// [`Gamma::new`], for parameters that are within their limits.
    #[inline(always)]
    pub(super) fn of(shape: f64, scale: f64) -> Result<Self, ParameterError> {
        let standard = StandardGamma::new(shape);
        // Within those limits no `f64` overflows, and the check would cost a root and a division.
        if size_of::<T>() < size_of::<f64>() {
            ParameterError::check_holds::<T>(standard.greatest_base() * scale)?;
        }
        Ok(Self { standard, scale, value: PhantomData })
    }
}

impl<T: Float> FromArguments for Gamma<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?, arguments[1].float()?)?)
    }
}

impl<T: Float> Sampler for Gamma<T> {
    type Word = u64;
    type Value = T;
    const READS_NORMALS: bool = true;

    #[inline(always)]
    fn sample(&self, word: u64, context: &impl Context) -> T {
        narrow(
            self.standard.draw(&mut Attempts::new(word), context).times(self.scale, Damping::Any),
        )
    }

    #[inline(always)]
    fn recipe(&self) -> Option<Recipe> {
        Algorithm::Gamma.with(self.standard.shape, self.scale)
    }

    #[inline(always)]
    fn finish(&self, result: f64) -> T {
        narrow(result)
    }

    fn bound(&self) -> Option<f64> {
        let greatest = narrow::<T>(self.standard.greatest_base() * self.scale).to_f64();
        Window::keeps_whole(self.standard.typical().times(self.scale, Damping::Any), greatest)
            .then_some(greatest)
    }
}

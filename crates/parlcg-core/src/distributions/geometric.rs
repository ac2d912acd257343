//! The geometric distribution, as the whole part of an exponential value.

use core::marker::PhantomData;

use super::count;
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::math::{EXPONENTIAL_REACH, exponential_quantile, ln_1p};
use crate::{Integer, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "geometric",
    parameters: &["p"],
    defaults: &[],
    domain: Domain::Real,
    python: Some(Method {
        name: "geometric",
        parameters: &["p"],
        defaults: &[],
        summary: "The trials up to and including the first success. Not NumPy's.",
    }),
}];

/// With a smaller probability, counts would pass 2^53 and an `f64` would skip some.
pub const LEAST_PROBABILITY: f64 = 1e-14;

/// The geometric distribution, from one `u64`: the trials up to and including the first success.
///
/// Values start at 1, as NumPy's do. Those of `rand_distr` start at 0.
///
/// ```
/// use parlcg_core::{Geometric, Pcg64Dxsm, prelude::*};
///
/// let throws: i64 = Pcg64Dxsm::seed_from_u64(1).draw(&Geometric::new(1.0 / 6.0)?);
/// assert!(throws >= 1);
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Geometric<T: Integer> {
    scale: f64,
    value: PhantomData<T>,
}

impl<T: Integer> Geometric<T> {
    /// Trials that each succeed with the probability `p`.
    ///
    /// # Errors
    /// Unless `p` is from 1e-14 to 1, or if a count could overflow.
    #[inline(always)]
    pub fn new(p: f64) -> Result<Self, ParameterError> {
        ParameterError::check_within("p", p, LEAST_PROBABILITY..=1.0)?;
        let scale = if p == 1.0 { 0.0 } else { -1.0 / ln_1p(-p) };
        count::check_holds::<T>(trials(EXPONENTIAL_REACH * scale))?;
        Ok(Self { scale, value: PhantomData })
    }
}

/// The trial during which a success at this `time` falls.
#[inline(always)]
fn trials(time: f64) -> u64 {
    time as i64 as u64 + 1
}

impl<T: Integer> FromArguments for Geometric<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?)?)
    }
}

impl<T: Integer> Sampler for Geometric<T> {
    type Word = u64;
    type Value = T;

    #[inline(always)]
    fn sample(&self, word: u64, _: &impl Context) -> T {
        count::typed(trials(exponential_quantile::<f64>(word) * self.scale))
    }
}

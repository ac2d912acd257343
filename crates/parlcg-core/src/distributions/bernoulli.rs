//! The Bernoulli distribution, by comparing a word with a threshold.

use core::marker::PhantomData;

use super::count;
use super::limits::PROBABILITY;
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::arithmetic::power_of_two;
use crate::{Integer, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "bernoulli",
    parameters: &["p"],
    defaults: &[],
    domain: Domain::Real,
    python: Some(Method {
        name: "bernoulli",
        parameters: &["p"],
        defaults: &[],
        summary: "Integers that are 1 with probability `p`, and otherwise 0.",
    }),
}];

/// The Bernoulli distribution: 1 or 0, from one `u64`.
///
/// ```
/// use parlcg_core::{Bernoulli, Pcg64Dxsm, prelude::*};
///
/// let heads: u32 = Pcg64Dxsm::seed_from_u64(1).draw(&Bernoulli::new(0.5)?);
/// assert!(heads <= 1);
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Bernoulli<T: Integer> {
    /// In units of 2^-63, so that certainty fits.
    probability: u64,
    value: PhantomData<T>,
}

impl<T: Integer> Bernoulli<T> {
    /// 1 with the probability `p`, rounded down to a multiple of 2^-63.
    ///
    /// # Errors
    /// Unless `p` is from 0 to 1.
    #[inline(always)]
    pub fn new(p: f64) -> Result<Self, ParameterError> {
        ParameterError::check_within("p", p, PROBABILITY)?;
        Ok(Self { probability: (p * power_of_two(63)) as u64, value: PhantomData })
    }
}

impl<T: Integer> FromArguments for Bernoulli<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?)?)
    }
}

impl<T: Integer> Sampler for Bernoulli<T> {
    type Word = u64;
    type Value = T;
    const IS_CHEAP: bool = true;

    #[inline(always)]
    fn sample(&self, word: u64, _: &impl Context) -> T {
        count::typed((word >> 1 < self.probability).into())
    }
}

//! The Poisson distribution.

use core::f64::consts::TAU;
use core::marker::PhantomData;

use super::count::{self, SEARCHED_BELOW, search};
use super::hat::{Factor, GREATEST_MEAN, Hat};
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::math::{exp_of_number, nearest_integer};
use crate::{Integer, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "poisson",
    parameters: &["mean"],
    defaults: &[],
    domain: Domain::Real,
    python: Some(Method {
        name: "poisson",
        parameters: &["lam"],
        defaults: &[1.0],
        summary: "Poisson counts, with mean `lam`. Not NumPy's.",
    }),
}];

/// The Poisson distribution, from one `u64`. No mean is approximated by a normal distribution.
///
/// ```
/// use parlcg_core::{Pcg64Dxsm, Poisson, prelude::*};
///
/// let photons: i64 = Pcg64Dxsm::seed_from_u64(1).draw(&Poisson::new(1000.0)?);
/// assert!((800..1200).contains(&photons));
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Poisson<T: Integer> {
    mean: f64,
    /// 1/P(0), if counts are searched for.
    total: f64,
    /// Used otherwise.
    hat: Hat,
    value: PhantomData<T>,
}

impl<T: Integer> Poisson<T> {
    /// Counts with this mean.
    ///
    /// # Errors
    /// Unless `mean` is from 0 to 1e15, or if a count could overflow.
    #[inline(always)]
    pub fn new(mean: f64) -> Result<Self, ParameterError> {
        ParameterError::check_within("the mean", mean, 0.0..=GREATEST_MEAN)?;
        // A count a thousandth above a mean of 2^31 is 46 standard deviations out.
        count::check_holds::<T>(nearest_integer(1.001 * mean))?;
        let (total, hat) = if mean < SEARCHED_BELOW {
            (exp_of_number(mean), Hat::default())
        } else {
            (0.0, Hat::new(mean, 0.0, TAU * (mean * mean)))
        };
        Ok(Self { mean, total, hat, value: PhantomData })
    }
}

impl<T: Integer> FromArguments for Poisson<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?)?)
    }
}

impl<T: Integer> Sampler for Poisson<T> {
    type Word = u64;
    type Value = T;
    const HAS_TWO_METHODS: bool = true;

    #[inline(always)]
    fn sample(&self, word: u64, _: &impl Context) -> T {
        count::typed(if self.mean < SEARCHED_BELOW {
            search(word, self.total, |_| self.mean)
        } else {
            let factors = |k| (Factor { x: k + 1.0, shortfall: self.mean - (k + 1.0) }, None);
            self.hat.sample(word, f64::INFINITY, factors)
        })
    }

    #[inline(always)]
    fn takes_second_method(&self) -> bool {
        self.mean >= SEARCHED_BELOW
    }
}

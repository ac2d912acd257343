//! The Poisson distribution.

use core::f64::consts::TAU;
use core::marker::PhantomData;

use super::attempts::Attempts;
use super::count::{self, Counts, SEARCHED_BELOW, search};
use super::hat::{Factor, Factors, GREATEST_MEAN, Hat, Hatted};
use super::recipe::{Algorithm, Recipe};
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
            (PoissonCounts(mean).total_and_rate().0, Hat::default())
        } else {
            (0.0, PoissonCounts(mean).hat())
        };
        Ok(Self { mean, total, hat, value: PhantomData })
    }
}

/// Those of a mean.
#[derive(Clone, Copy)]
pub struct PoissonCounts(f64);

impl Counts for PoissonCounts {
    #[inline(always)]
    fn of(mean: f64, _: f64) -> Self {
        Self(mean)
    }

    #[inline(always)]
    fn total_and_rate(&self) -> (f64, f64) {
        (exp_of_number(self.0), self.0)
    }

    #[inline(always)]
    fn growth(&self, mean: f64, _: f64) -> f64 {
        mean
    }

    #[inline(always)]
    fn hat(&self) -> Hat {
        Hat::new(self.0, 0.0, TAU * (self.0 * self.0))
    }

    #[inline(always)]
    fn greatest(&self) -> f64 {
        f64::INFINITY
    }

    #[inline(always)]
    fn factors(&self, k: f64) -> Factors {
        (Factor { x: k + 1.0, shortfall: self.0 - (k + 1.0) }, None)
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
    fn sample(&self, word: u64, context: &impl Context) -> T {
        let counts = PoissonCounts(self.mean);
        self.finish(if self.takes_second_method() {
            Attempts::new(word).by(&Hatted(counts, self.hat), context)
        } else {
            search(word, &counts, (self.total, self.mean))
        })
    }

    #[inline(always)]
    fn recipe(&self) -> Option<Recipe> {
        let algorithm = if self.takes_second_method() {
            Algorithm::PoissonByHat
        } else {
            Algorithm::PoissonBySearch
        };
        algorithm.with(self.mean, 0.0)
    }

    #[inline(always)]
    fn finish(&self, result: f64) -> T {
        count::typed(nearest_integer(result))
    }

    #[inline(always)]
    fn takes_second_method(&self) -> bool {
        self.mean >= SEARCHED_BELOW
    }
}

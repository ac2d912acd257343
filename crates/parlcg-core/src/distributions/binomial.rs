//! The binomial distribution.

use core::f64::consts::TAU;
use core::marker::PhantomData;

use super::attempts::Attempts;
use super::count::{self, Counts, SEARCHED_BELOW, search};
use super::hat::{Factor, Factors, GREATEST_MEAN, Hat, Hatted};
use super::limits::PROBABILITY;
use super::recipe::{Algorithm, Recipe};
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::math::{exp_of_number, ln_1p, nearest_integer, stirling_error};
use crate::value::Repr;
use crate::{Integer, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "binomial",
    parameters: &["n", "p"],
    defaults: &[],
    domain: Domain::WholeThenReal,
    python: Some(Method {
        name: "binomial",
        parameters: &["n", "p"],
        defaults: &[],
        summary: "The successes in `n` trials, each with probability `p`. Not NumPy's.",
    }),
}];

/// The binomial distribution, from one `u64`. No mean is approximated by a normal distribution.
///
/// ```
/// use parlcg_core::{Binomial, Pcg64Dxsm, prelude::*};
///
/// let infected: i64 = Pcg64Dxsm::seed_from_u64(1).draw(&Binomial::new(1000, 0.3)?);
/// assert!((200..400).contains(&infected));
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Binomial<T: Integer> {
    n: u64,
    /// The probability of the rarer outcome, which is the one that is counted.
    p: f64,
    /// p/(1 - p), if counts are searched for.
    odds: f64,
    /// 1/P(0), likewise.
    total: f64,
    /// Used otherwise.
    hat: Hat,
    counts_failures: bool,
    value: PhantomData<T>,
}

impl<T: Integer> Binomial<T> {
    /// The successes in `n` trials, each of which has the probability `p`.
    ///
    /// # Errors
    /// Unless `n` fits `T`, `p` is from 0 to 1, and the lesser of n·p and n·(1 - p) is at most 1e15.
    #[inline(always)]
    pub fn new(n: u64, p: f64) -> Result<Self, ParameterError> {
        count::check_holds::<T>(n)?;
        let counts_failures = ParameterError::check_within("p", p, PROBABILITY)? > 0.5;
        let p = if counts_failures { 1.0 - p } else { p };
        let counts = BinomialCounts { trials: n as f64, p };
        let mean = counts.trials * p;
        ParameterError::check_within("n·min(p, 1 - p)", mean, 0.0..=GREATEST_MEAN)?;
        let ((total, odds), hat) = if mean < SEARCHED_BELOW {
            (counts.total_and_rate(), Hat::default())
        } else {
            ((0.0, 0.0), counts.hat())
        };
        Ok(Self { n, p, odds, total, hat, counts_failures, value: PhantomData })
    }
}

/// Those of the rarer outcome.
#[derive(Clone, Copy)]
pub struct BinomialCounts {
    trials: f64,
    p: f64,
}

impl Counts for BinomialCounts {
    #[inline(always)]
    fn of(trials: f64, p: f64) -> Self {
        Self { trials, p }
    }

    #[inline(always)]
    fn total_and_rate(&self) -> (f64, f64) {
        (exp_of_number(-self.trials * ln_1p(-self.p)), self.p / (1.0 - self.p))
    }

    #[inline(always)]
    fn growth(&self, odds: f64, k: f64) -> f64 {
        (self.trials - k) * odds
    }

    #[inline(always)]
    fn hat(&self) -> Hat {
        let Self { trials, p } = *self;
        let (sum, spread) = (trials + 2.0, (trials + 1.0) * p * (1.0 - p));
        let divisor = TAU * sum * (spread * spread) * exp_of_number(-2.0 * stirling_error(sum));
        Hat::new(trials * p, p, divisor)
    }

    #[inline(always)]
    fn greatest(&self) -> f64 {
        self.trials
    }

    #[inline(always)]
    fn factors(&self, k: f64) -> Factors {
        let shortfall = (self.trials + 2.0) * self.p - (k + 1.0);
        let failures = Factor { x: self.trials - k + 1.0, shortfall: -shortfall };
        (Factor { x: k + 1.0, shortfall }, Some(failures))
    }
}

impl<T: Integer> FromArguments for Binomial<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        let n = arguments[0].whole()?;
        let refusal = if n < 0 {
            ParameterError::Negative("n", -n.unsigned_abs().to_f64())
        } else {
            ParameterError::TooLarge { name: "n", value: n as u128, limit: u64::MAX.into() }
        };
        Ok(Self::new(n.try_into().or(Err(refusal))?, arguments[1].float()?)?)
    }
}

impl<T: Integer> Sampler for Binomial<T> {
    type Word = u64;
    type Value = T;
    const HAS_TWO_METHODS: bool = true;

    #[inline(always)]
    fn sample(&self, word: u64, context: &impl Context) -> T {
        let counts = BinomialCounts { trials: self.n as f64, p: self.p };
        self.finish(if self.takes_second_method() {
            Attempts::new(word).by(&Hatted(counts, self.hat), context)
        } else {
            search(word, &counts, (self.total, self.odds))
        })
    }

    #[inline(always)]
    fn recipe(&self) -> Option<Recipe> {
        let algorithm = if self.takes_second_method() {
            Algorithm::BinomialByHat
        } else {
            Algorithm::BinomialBySearch
        };
        algorithm.with(self.n as f64, self.p)
    }

    #[inline(always)]
    fn finish(&self, result: f64) -> T {
        let rarer = nearest_integer(result);
        count::typed(if self.counts_failures { self.n.wrapping_sub(rarer) } else { rarer })
    }

    #[inline(always)]
    fn takes_second_method(&self) -> bool {
        self.n as f64 * self.p >= SEARCHED_BELOW
    }
}

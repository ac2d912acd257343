//! The binomial distribution.

use core::f64::consts::TAU;
use core::marker::PhantomData;

use super::count::{self, SEARCHED_BELOW, search};
use super::hat::{Factor, GREATEST_MEAN, Hat};
use super::limits::PROBABILITY;
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::math::{exp_of_number, ln_1p, stirling_error};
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
        let (trials, q) = (n as f64, 1.0 - p);
        let mean =
            ParameterError::check_within("n·min(p, 1 - p)", trials * p, 0.0..=GREATEST_MEAN)?;
        let (odds, total, hat) = if mean < SEARCHED_BELOW {
            (p / q, exp_of_number(-trials * ln_1p(-p)), Hat::default())
        } else {
            let (sum, spread) = (trials + 2.0, (trials + 1.0) * p * q);
            let divisor = TAU * sum * (spread * spread) * exp_of_number(-2.0 * stirling_error(sum));
            (0.0, 0.0, Hat::new(mean, p, divisor))
        };
        Ok(Self { n, p, odds, total, hat, counts_failures, value: PhantomData })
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
    fn sample(&self, word: u64, _: &impl Context) -> T {
        let trials = self.n as f64;
        let rarer = if trials * self.p < SEARCHED_BELOW {
            search(word, self.total, |k| (trials - k) * self.odds)
        } else {
            self.hat.sample(word, trials, |k| {
                let shortfall = (trials + 2.0) * self.p - (k + 1.0);
                let failures = Factor { x: trials - k + 1.0, shortfall: -shortfall };
                (Factor { x: k + 1.0, shortfall }, Some(failures))
            })
        };
        count::typed(if self.counts_failures { self.n - rarer } else { rarer })
    }

    #[inline(always)]
    fn takes_second_method(&self) -> bool {
        self.n as f64 * self.p >= SEARCHED_BELOW
    }
}

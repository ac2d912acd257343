//! The beta distribution, as the share of one gamma value in the sum of two.

use core::marker::PhantomData;

use super::attempts::{Attempt, Attempts, Effort};
use super::limits::POSITIVE;
use super::recipe::{Algorithm, Recipe};
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use super::standard_gamma::{Damped, Damping, StandardGamma};
use crate::math::{exp_of_number, ln, narrow};
use crate::reduce::window::Window;
use crate::{Float, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "beta",
    parameters: &["a", "b"],
    defaults: &[],
    domain: Domain::Real,
    python: Some(Method {
        name: "beta",
        parameters: &["a", "b"],
        defaults: &[],
        summary: "Beta floats in [0, 1], with mean `a / (a + b)`. Not NumPy's.",
    }),
}];

/// The beta distribution, from one `u64`. A value can round to 0 or 1.
///
/// ```
/// use parlcg_core::{Beta, Pcg64Dxsm, prelude::*};
///
/// let share: f64 = Pcg64Dxsm::seed_from_u64(1).draw(&Beta::new(2.5, 5.0)?);
/// assert!((0.0..=1.0).contains(&share));
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Beta<T: Float> {
    a: StandardGamma,
    b: StandardGamma,
    value: PhantomData<T>,
}

impl<T: Float> Beta<T> {
    /// Values with the mean `a`/(`a` + `b`).
    ///
    /// # Errors
    /// Unless both are from 1e-100 to 1e100.
    #[inline(always)]
    pub fn new(a: T, b: T) -> Result<Self, ParameterError> {
        let a = StandardGamma::new(ParameterError::check_within("a", a, POSITIVE)?);
        let b = StandardGamma::new(ParameterError::check_within("b", b, POSITIVE)?);
        Ok(Self { a, b, value: PhantomData })
    }

    #[inline(always)]
    fn takes_powers(&self) -> bool {
        self.a.shape < 1.0 && self.b.shape < 1.0
    }
}

/// The method of Jöhnk's "Erzeugung von betaverteilten und gammaverteilten Zufallszahlen" (1964), for
/// two shapes. It is the faster one where both are below 1.
#[derive(Clone, Copy)]
pub struct Powers(pub f64, pub f64, pub Damping);

impl Attempt for Powers {
    #[inline(always)]
    fn attempt(&self, attempts: &mut Attempts, _: &impl Context, _: Effort) -> Option<f64> {
        let x = Damped { base: 1.0, decay: attempts.exponential() / self.0 };
        let y = Damped { base: 1.0, decay: attempts.exponential() / self.1 };
        let (power, sum) =
            (exp_of_number(-x.decay), exp_of_number(-x.decay) + exp_of_number(-y.decay));
        if sum > 1.0 {
            None
        } else if self.2.holds_moderate(x) {
            Some(power / sum)
        } else {
            Some(share_by_logarithms(x, y))
        }
    }
}

impl<T: Float> FromArguments for Beta<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(arguments[0].float()?, arguments[1].float()?)?)
    }
}

impl<T: Float> Sampler for Beta<T> {
    type Word = u64;
    type Value = T;
    const READS_NORMALS: bool = true;

    #[inline(always)]
    fn sample(&self, word: u64, context: &impl Context) -> T {
        let attempts = &mut Attempts::new(word);
        narrow(if self.takes_powers() {
            attempts.by(&Powers(self.a.shape, self.b.shape, Damping::Any), context)
        } else {
            share(self.a.draw(attempts, context), self.b.draw(attempts, context), Damping::Any)
        })
    }

    #[inline(always)]
    fn recipe(&self) -> Option<Recipe> {
        let algorithm =
            if self.takes_powers() { Algorithm::BetaByPowers } else { Algorithm::BetaByGammas };
        algorithm.with(self.a.shape, self.b.shape)
    }

    #[inline(always)]
    fn finish(&self, result: f64) -> T {
        narrow(result)
    }

    fn bound(&self) -> Option<f64> {
        Window::keeps_whole(share(self.a.typical(), self.b.typical(), Damping::Any), 1.0)
            .then_some(1.0)
    }
}

/// x/(x + y).
#[inline(always)]
pub fn share(x: Damped, y: Damped, known: Damping) -> f64 {
    if known.holds_moderate(x) && known.holds_moderate(y) {
        let (x, y) = (x.times(1.0, known), y.times(1.0, known));
        x / (x + y)
    } else {
        share_by_logarithms(x, y)
    }
}

/// [`share`], even where both would round to zero.
#[inline(always)]
fn share_by_logarithms(x: Damped, y: Damped) -> f64 {
    let log_odds = ln(x.base / y.base) + (y.decay - x.decay);
    let odds = exp_of_number(-log_odds.abs());
    // Some programs would flush a subnormal quotient to zero.
    let lesser = if 1.0 + odds == 1.0 { odds } else { odds / (1.0 + odds) };
    if log_odds < 0.0 { lesser } else { 1.0 - lesser }
}

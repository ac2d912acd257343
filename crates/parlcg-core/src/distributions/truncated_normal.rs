//! The normal distribution between two bounds, by rejection from the proposals of Robert's
//! "Simulation of truncated normal variables" (1995).

use core::marker::PhantomData;

use super::attempts::{Attempt, Attempts, Effort};
use super::limits::{ANY, GREATEST, LEAST, NOT_NEGATIVE, POSITIVE};
use super::recipe::{Algorithm, Recipe};
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::math::{EXPONENTIAL_REACH, exp_of_number, narrow, sqrt};
use crate::{Float, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "truncated-normal",
    parameters: &["lo", "hi", "mean", "sd"],
    defaults: &[0.0, 1.0],
    domain: Domain::Real,
    python: Some(Method {
        name: "truncated_normal",
        parameters: &["low", "high", "loc", "scale"],
        defaults: &[0.0, 1.0],
        summary: "Floats from `normal(loc, scale)` that lie in [low, high]. A bound may be infinite.",
    }),
}];

/// The values of a normal distribution that lie between two bounds, from one `u64`.
///
/// It is as fast far out in a tail as at the centre.
///
/// ```
/// use parlcg_core::{Pcg64Dxsm, TruncatedNormal, prelude::*};
///
/// let tail = TruncatedNormal::new(40.0, f64::INFINITY, 0.0, 1.0)?;
/// let x = Pcg64Dxsm::seed_from_u64(1).draw(&tail);
/// assert!((40.0..42.0).contains(&x));
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TruncatedNormal<T: Float> {
    low: f64,
    high: f64,
    /// The likeliest value. An *offset* is a distance from it, in units of `step`.
    mode: f64,
    /// The standard deviation, signed so as to point at the farther bound.
    step: f64,
    cut: Cut,
    value: PhantomData<T>,
}

impl<T: Float> TruncatedNormal<T> {
    /// Values from `low` to `high`, both included and perhaps infinite. `mean` and `sd` are those
    /// of the normal distribution before it is cut.
    ///
    /// # Errors
    /// Unless `sd` is from 1e-100 to 1e100, `high` is at least 1e-100 above `low`, and the mean is
    /// within 1e100 of zero and 1e100·`sd` of the range; or if a value could overflow.
    #[inline(always)]
    pub fn new(low: T, high: T, mean: T, sd: T) -> Result<Self, ParameterError> {
        let mean = ParameterError::check_within("the mean", mean, -GREATEST..=GREATEST)?;
        let sd = ParameterError::check_within("the standard deviation", sd, POSITIVE)?;
        let low = ParameterError::check_within("the lower end", low, ANY)?;
        let high = ParameterError::check_within("the upper end", high, ANY)?;
        if low >= high {
            return Err(ParameterError::EmptyRange);
        }
        ParameterError::check_within("the range's width", high - low, LEAST..=f64::INFINITY)?;

        let mode = clamp(mean, low, high);
        let depth = (mode - mean).abs() / sd;
        ParameterError::check_within(
            "the range's distance from the mean in sd",
            depth,
            NOT_NEGATIVE,
        )?;
        let (below, above) = ((mode - low) / sd, (high - mode) / sd);
        let (step, near, far) =
            if below > above { (-sd, -above, below) } else { (sd, -below, above) };
        let tail_scale = 2.0 / (depth + sqrt(depth * depth + 4.0));
        let cut = Cut { near, far, depth, tail_scale };
        let it = Self { low, high, mode, step, cut, value: PhantomData };
        ParameterError::check_holds::<T>(it.greatest_magnitude())?;
        Ok(it)
    }

    #[inline(always)]
    fn value_at(&self, offset: f64) -> f64 {
        clamp(self.mode + self.step * offset, self.low, self.high)
    }

    #[inline(always)]
    fn greatest_magnitude(&self) -> f64 {
        let reach = EXPONENTIAL_REACH * self.cut.tail_scale;
        self.value_at(-reach).abs().max(self.value_at(reach).abs())
    }
}

/// A range of the standard normal distribution, in offsets.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Cut {
    /// The offset of the nearer bound, which is not positive.
    pub near: f64,
    /// The offset of the farther bound.
    pub far: f64,
    /// The standard deviations from the mean to the mode.
    pub depth: f64,
    /// The scale of the exponential proposal that is accepted most often.
    pub tail_scale: f64,
}

impl Cut {
    /// How far the logarithm of the density has fallen at `offset`.
    #[inline(always)]
    fn fall(&self, offset: f64) -> f64 {
        offset * (self.depth + 0.5 * offset)
    }

    #[inline(always)]
    fn algorithm(&self) -> Algorithm {
        if self.fall(self.far) <= 1.0 {
            Algorithm::FlatCut
        } else if self.near < 0.0 {
            Algorithm::CentralCut
        } else {
            Algorithm::TailCut
        }
    }

    #[inline(always)]
    fn attempt_as(
        &self,
        algorithm: u8,
        attempts: &mut Attempts,
        context: &impl Context,
    ) -> Option<f64> {
        let (offset, loss) = if algorithm == Algorithm::FlatCut as u8 {
            let offset = self.near + (self.far - self.near) * attempts.uniform();
            (offset, self.fall(offset))
        } else if algorithm == Algorithm::CentralCut as u8 {
            let z = attempts.normal(context);
            return (self.near <= z && z <= self.far).then_some(z);
        } else {
            let offset = attempts.exponential() * self.tail_scale;
            let miss = offset - self.tail_scale;
            (offset, 0.5 * miss * miss)
        };
        (attempts.uniform() < exp_of_number(-loss) && offset <= self.far).then_some(offset)
    }
}

impl Attempt for Cut {
    #[inline(always)]
    fn attempt(&self, attempts: &mut Attempts, context: &impl Context, _: Effort) -> Option<f64> {
        self.attempt_as(self.algorithm() as u8, attempts, context)
    }
}

/// A cut whose [`Algorithm`] is known.
#[derive(Clone, Copy)]
pub struct KnownCut<const ALGORITHM: u8>(pub Cut);

impl<const ALGORITHM: u8> Attempt for KnownCut<ALGORITHM> {
    const READS_NORMAL: bool = ALGORITHM == Algorithm::CentralCut as u8;

    #[inline(always)]
    fn attempt(&self, attempts: &mut Attempts, context: &impl Context, _: Effort) -> Option<f64> {
        self.0.attempt_as(ALGORITHM, attempts, context)
    }
}

/// `f64::clamp`, without its panic.
#[inline(always)]
fn clamp(x: f64, low: f64, high: f64) -> f64 {
    let x = if x < low { low } else { x };
    if x > high { high } else { x }
}

impl<T: Float> FromArguments for TruncatedNormal<T> {
    #[inline(always)]
    fn from_arguments(_: &Signature, numbers: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(
            numbers[0].float()?,
            numbers[1].float()?,
            numbers[2].float()?,
            numbers[3].float()?,
        )?)
    }
}

impl<T: Float> Sampler for TruncatedNormal<T> {
    type Word = u64;
    type Value = T;
    const READS_NORMALS: bool = true;

    #[inline(always)]
    fn sample(&self, word: u64, context: &impl Context) -> T {
        self.finish(Attempts::new(word).by(&self.cut, context))
    }

    #[inline(always)]
    fn recipe(&self) -> Option<Recipe> {
        let Cut { near, far, depth, tail_scale } = self.cut;
        Some(Recipe { algorithm: self.cut.algorithm(), numbers: [near, far, depth, tail_scale] })
    }

    #[inline(always)]
    fn finish(&self, result: f64) -> T {
        narrow(self.value_at(result))
    }

    fn bound(&self) -> Option<f64> {
        Some(narrow::<T>(self.greatest_magnitude()).to_f64())
    }
}

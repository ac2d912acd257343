//! The geometric distribution, as the whole part of an exponential value.

use core::marker::PhantomData;

use super::count;
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
use crate::arithmetic::power_of_two;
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

/// The trial during which a success at this `time` falls, which must be below 2^53.
#[inline(always)]
fn trials(time: f64) -> u64 {
    if cfg!(target_arch = "nvptx64") {
        return time as i64 as u64 + 1;
    }
    // A cast would not run in vector lanes. From 2^52 to 2^53, the bits of floats count whole numbers.
    let offset = if time < power_of_two(52) { power_of_two(52) } else { 0.0 };
    let rounded = time + offset;
    let nearest = rounded.to_bits().wrapping_sub(power_of_two(52).to_bits());
    nearest.wrapping_add(if offset == 0.0 { 1 << 52 } else { 0 })
        + u64::from(rounded - offset <= time)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_rounded_down() {
        let last = power_of_two(52);
        for whole in [0.0, 1.0, 2.0, 1e9, last - 1.0, last, last + 1.0, 4.506e15] {
            for time in [whole.next_down().max(0.0), whole, whole.next_up(), whole + 0.5] {
                assert_eq!(trials(time), time as u64 + 1, "{time}");
            }
        }
    }
}

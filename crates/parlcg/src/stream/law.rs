//! The first distributions, as an enum.

use super::any::AnyStream;
use super::distribution::AnyDistribution;
use super::typed::Stream;
use crate::error::require;
use crate::{Draw, Result, Value, ValueType};

/// One of a few distributions as data, for [`Stream::from_law`]. [`AnyDistribution`] has them all.
///
/// An `f32` stream rounds the parameters first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Law {
    /// [`Stream::native`].
    Native,
    /// [`Standard`](crate::Standard).
    Standard,
    /// [`Uniform`](crate::Uniform) floats, from the first number up to but not including the second.
    Floats(f64, f64),
    /// [`Uniform`](crate::Uniform) integers, from the first number up to but not including the second.
    Integers(i128, i128),
    /// [`Normal`](crate::Normal), with this mean and standard deviation.
    Normal(f64, f64),
    /// [`Exponential`](crate::Exponential), with this rate.
    ExponentialRate(f64),
    /// [`Exponential`](crate::Exponential), with this scale.
    ExponentialScale(f64),
}

impl<T: Value> Stream<T> {
    /// [`Stream::new`], for a distribution that is chosen at run time.
    ///
    /// ```
    /// use parlcg::{Algorithm, Law, Stream};
    ///
    /// let dice = Stream::<u32>::from_law(Algorithm::Pcg32.seed(1)?, Law::Integers(1, 7))?;
    /// assert!((1..7).contains(&dice.at(0)));
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `law` has no values of type `T`, or its distribution refuses the parameters.
    pub fn from_law(rng: impl Draw, law: Law) -> Result<Self> {
        let name = T::TYPE;
        require!(law == Law::Native || name != ValueType::U128, "{name} is only a native output");
        let distribution = match law {
            Law::Native => return Self::native(rng),
            Law::Standard => Ok(AnyDistribution::standard()),
            Law::Floats(low, high) => {
                require!(name.is_float(), "this distribution gives f32 or f64, not {name}");
                AnyDistribution::new("uniform", [low, high])
            }
            Law::Integers(low, high) => {
                require!(!name.is_float(), "a range of integers gives no {name}");
                AnyDistribution::new("uniform", [low, high])
            }
            Law::Normal(mean, sd) => AnyDistribution::new("normal", [mean, sd]),
            Law::ExponentialRate(rate) => AnyDistribution::new("exponential", [rate]),
            Law::ExponentialScale(scale) => AnyDistribution::new("exponential-scale", [scale]),
        };
        AnyStream::new(rng, &distribution?, name)?.typed()
    }
}

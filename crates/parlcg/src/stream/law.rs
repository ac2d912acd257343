//! Streams whose distribution is known only at run time.

use parlcg_core::internal::{Ranged, Real};

use super::Stream;
use crate::error::require;
use crate::{
    AnyGenerator, Distribution, Draw, Error, Exponential, Float, Integer, Normal, ParameterError,
    Result, Standard, Uniform, Value, ValueType,
};

/// A distribution as data, for [`Stream::from_law`]. An `f32` stream rounds the parameters first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Law {
    /// [`Stream::native`].
    Native,
    /// [`Standard`].
    Standard,
    /// [`Uniform`] floats, from the first number up to but not including the second.
    Floats(f64, f64),
    /// [`Uniform`] integers, from the first number up to but not including the second.
    Integers(i128, i128),
    /// [`Normal`], with this mean and standard deviation.
    Normal(f64, f64),
    /// [`Exponential`], with this rate.
    ExponentialRate(f64),
    /// [`Exponential`], with this scale.
    ExponentialScale(f64),
}

/// Evaluates `$body` with `$T` standing for the type that a [`ValueType`] names.
#[doc(hidden)]
#[macro_export]
macro_rules! with_value_type {
    ($value_type:expr, $T:ident => $body:expr) => {
        $crate::with_value_type!(
            $value_type, $T => $body; U32 u32, U64 u64, U128 u128, I32 i32, I64 i64, F32 f32, F64 f64
        )
    };
    ($value_type:expr, $T:ident => $body:expr; $($tag:ident $type:ty),+) => {
        match $value_type {
            $($crate::ValueType::$tag => {
                type $T = $type;
                $body
            })+
            other => unreachable!("{other} is missing from with_value_type!"),
        }
    };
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
        let rng = rng.to_any();
        let plan = match T::TYPE {
            _ if law == Law::Native => return Self::native(rng),
            ValueType::U32 => integers::<u32>(rng, law)?.plan,
            ValueType::U64 => integers::<u64>(rng, law)?.plan,
            ValueType::I32 => integers::<i32>(rng, law)?.plan,
            ValueType::I64 => integers::<i64>(rng, law)?.plan,
            ValueType::F32 => floats::<f32>(rng, law)?.plan,
            ValueType::F64 => floats::<f64>(rng, law)?.plan,
            other => return Err(Error::parameter(format!("{other} is only a native output"))),
        };
        Ok(Self::of(plan))
    }
}

fn integers<T: Integer>(rng: AnyGenerator, law: Law) -> Result<Stream<T>>
where
    Standard<T>: Distribution<Value = T>,
    Uniform<T>: Distribution<Value = T>,
{
    let name = T::TYPE;
    match law {
        Law::Standard => Ok(Stream::new(rng, Standard::new())),
        Law::Integers(low, high) if low >= high => Err(ParameterError::EmptyRange.into()),
        Law::Integers(low, high) => {
            let (Ok(least), Ok(greatest)) = (low.try_into(), (high - 1).try_into()) else {
                let advice = "choose a wider or signed type, or a narrower range";
                let message = format!("the range {low} to {high} does not fit {name}: {advice}");
                return Err(Error::parameter(message));
            };
            Ok(Stream::new(rng, Uniform::new_inclusive(least, greatest)?))
        }
        _ => Err(Error::parameter(format!("this distribution gives f32 or f64, not {name}"))),
    }
}

fn floats<T: Float + Ranged>(rng: AnyGenerator, law: Law) -> Result<Stream<T>>
where
    Standard<T>: Distribution<Value = T>,
    Uniform<T>: Distribution<Value = T>,
{
    let narrow = narrow::<T>;
    Ok(match law {
        Law::Standard => Stream::new(rng, Standard::new()),
        Law::Floats(low, high) => Stream::new(rng, Uniform::new(narrow(low)?, narrow(high)?)?),
        Law::Normal(mean, sd) => Stream::new(rng, Normal::new(narrow(mean)?, narrow(sd)?)?),
        Law::ExponentialRate(rate) => Stream::new(rng, Exponential::new(narrow(rate)?)?),
        Law::ExponentialScale(scale) => Stream::new(rng, Exponential::with_scale(narrow(scale)?)?),
        Law::Native | Law::Integers(..) => {
            return Err(Error::parameter(format!("a range of integers gives no {}", T::TYPE)));
        }
    })
}

fn narrow<T: Float>(parameter: f64) -> Result<T> {
    let narrowed = <T as Real>::from_f64(parameter);
    let class = |x: f64| (x.is_finite(), x == 0.0);
    let fits = class(narrowed.to_f64()) == class(parameter);
    require!(fits, "{parameter:e} is beyond the range of {}: choose f64", T::TYPE);
    Ok(narrowed)
}

//! Uniform values, over a whole type or over a range.

use core::marker::PhantomData;

use super::shape::{Form, Scaled, Unit};
use super::{Distribution, Shaped};
use crate::arithmetic::Word;
use crate::value::{Repr, Whole};
use crate::{Integer, ParameterError, Value};

/// Any `u32`, `u64`, `i32` or `i64`, or an `f32` or `f64` in [0, 1).
///
/// These match the generator's original where it has them: `Standard<f64>` is `drand48` for
/// [`Rand48`](crate::Rand48) and `nextDouble` for [`Java`](crate::Java). As in OpenMC itself, the
/// `f64` of [`OpenMc`](crate::OpenMc) can be 1.
///
/// ```
/// use parlcg_core::{Java, Standard, prelude::*};
///
/// let x: f64 = Java::seed_from_u64(42).draw(&Standard::new());
/// assert_eq!(x, 0.7275636800328681); // new Random(42).nextDouble()
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Standard<T>(PhantomData<T>);

impl<T> Standard<T> {
    /// The distribution, which has no parameters.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

// One implementation for all types, so that `T` can be inferred from the value that is wanted.
impl<T: Value> Distribution for Standard<T>
where
    Self: Shaped<T>,
{
    type Value = T;
}

macro_rules! impl_standard {
    ($form:ident: $($value:ty as $float:ty),+) => {$(
        impl Shaped<$value> for Standard<$value> {
            type Shape = Scaled<$float>;

            #[inline(always)]
            fn shape(&self, f64_unit: Unit) -> Self::Shape {
                Scaled::plain(Form::$form, f64_unit)
            }
        }
    )+};
}
impl_standard!(Raw: u32 as f32, i32 as f32, u64 as f64, i64 as f64);
impl_standard!(Unit: f32 as f32, f64 as f64);

/// Uniform values in a range.
///
/// A float is low + (high - low)·u, kept below `high`. An integer is the high part of a product
/// with one `u64` (32-bit types) or two (64-bit types). No draw is rejected, so the integers'
/// probabilities differ, by less than a relative 2^-32 or 2^-64.
///
/// ```
/// use parlcg_core::{Pcg32, Uniform, prelude::*};
///
/// let mut rng = Pcg32::seed_from_u64(1);
/// let die: u32 = rng.draw(&Uniform::new_inclusive(1, 6)?);
/// let angle: f64 = rng.draw(&Uniform::new(0.0, 360.0)?);
/// assert!((1..=6).contains(&die) && angle < 360.0);
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Uniform<T> {
    low: T,
    /// high - low for floats. Integers do not use it.
    width: T,
    greatest: T,
}

impl<T: Ranged> Uniform<T> {
    /// Values from `low` up to, but not including, `high`.
    ///
    /// # Errors
    /// If the range is empty, or if a float's ends or width are not finite.
    #[inline]
    pub fn new(low: T, high: T) -> Result<Self, ParameterError> {
        ParameterError::check_finite("the lower end", low)?;
        ParameterError::check_finite("the upper end", high)?;
        if low >= high {
            return Err(ParameterError::EmptyRange);
        }
        let (width, greatest) = T::width_and_greatest(low, high);
        let uniform = Self { low, width, greatest };
        width.to_f64().is_finite().then_some(uniform).ok_or(ParameterError::Overflow(T::TYPE))
    }
}

impl<T: Integer> Uniform<T> {
    /// Integers from `low` to `high`, both included.
    ///
    /// # Errors
    /// If `low` exceeds `high`.
    #[inline]
    pub fn new_inclusive(low: T, high: T) -> Result<Self, ParameterError> {
        let uniform = Self { low, width: T::default(), greatest: high };
        (low <= high).then_some(uniform).ok_or(ParameterError::EmptyRange)
    }
}

impl<T: Value> Distribution for Uniform<T>
where
    Self: Shaped<T>,
{
    type Value = T;
}

/// A type that has uniform ranges.
pub trait Ranged: Value {
    /// What a range keeps of its upper end.
    fn width_and_greatest(low: Self, high: Self) -> (Self, Self);
}

macro_rules! impl_uniform {
    (floats: $($float:ty),+; integers: $($integer:ty),+) => {
        $(impl Ranged for $float {
            #[inline]
            fn width_and_greatest(low: Self, high: Self) -> (Self, Self) {
                (high - low, high.next_down())
            }
        }

        impl Shaped<$float> for Uniform<$float> {
            type Shape = Scaled<$float>;

            #[inline(always)]
            fn shape(&self, f64_unit: Unit) -> Self::Shape {
                let plain = Scaled::plain(Form::Uniform, f64_unit);
                Scaled { offset: self.low, scale: self.width, ceiling: self.greatest, ..plain }
            }
        })+

        $(impl Ranged for $integer {
            #[inline]
            fn width_and_greatest(_low: Self, high: Self) -> (Self, Self) {
                (0, high - 1)
            }
        }

        impl Shaped<$integer> for Uniform<$integer> {
            type Shape = <$integer as Whole>::Below;

            #[inline(always)]
            fn shape(&self, _: Unit) -> Self::Shape {
                let low = self.low.to_word();
                <$integer>::below(low, Word::wrapping_sub(self.greatest.to_word(), low))
            }
        })+
    };
}
impl_uniform!(floats: f32, f64; integers: u32, u64, i32, i64);

//! Uniform values over a whole type, or over the unit interval.

use core::marker::PhantomData;

use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Number, Signature};
use crate::family::Output;
use crate::value::Repr;

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "uniform",
    parameters: &[],
    defaults: &[],
    domain: Domain::Real,
    python: None,
}];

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
#[repr(C)]
pub struct Standard<T>(PhantomData<T>);

impl<T> Standard<T> {
    /// The distribution, which has no parameters.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T> FromArguments for Standard<T> {
    fn from_arguments(_: &Signature, _: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new())
    }
}

macro_rules! impl_sampler {
    (integers: $($integer:ty),+; floats: $($float:ty => $output:ident),+) => {
        $(impl Sampler for Standard<$integer> {
            type Word = <$integer as Repr>::Bits;
            type Value = $integer;
            const IS_CHEAP: bool = true;

            #[inline(always)]
            fn sample(&self, word: Self::Word, _: &impl Context) -> $integer {
                Repr::from_word(word)
            }
        })+

        $(impl Sampler for Standard<$float> {
            type Word = <$float as Repr>::Bits;
            type Value = $float;
            const OUTPUT: Output = Output::$output;
            const IS_CHEAP: bool = true;

            #[inline(always)]
            fn sample(&self, word: Self::Word, context: &impl Context) -> $float {
                context.unit(word)
            }

            fn bound(&self) -> Option<f64> {
                Some(1.0)
            }
        })+
    };
}
impl_sampler!(integers: u32, u64, i32, i64; floats: f32 => F32, f64 => F64);

//! The table of distributions.
//!
//! The kernels, the command's parser and help, records, Python's methods and the tests' matrix all
//! derive from it.

use core::any::Any;

use super::categorical::{Categorical, Search};
use super::native::Native;
use super::sampler::{Plain, Profile, Sampler};
use super::signature::{ArgumentError, FromArguments, Number, Signature};
use super::tabled::Tabled;
use crate::arithmetic::Word;
use crate::value::Repr;
use crate::{Float, Integer, Value, ValueType};

/// A way to turn a generator's words into values, such as [`Standard`](crate::Standard) or
/// [`Normal`](crate::Normal). It cannot be implemented elsewhere:
///
/// ```compile_fail,E0277
/// # use parlcg_core::internal::{Context, Sampler};
/// # #[derive(Clone, Copy, Debug)]
/// struct Zero;
///
/// # impl Sampler for Zero {
/// #     type Word = u32;
/// #     type Value = u32;
/// #     fn sample(&self, _: u32, _: &impl Context) -> u32 { 0 }
/// # }
/// impl parlcg_core::Distribution for Zero {
///     type Value = u32;
/// }
/// ```
pub trait Distribution: Listed<Self::Value> {
    /// The type of the values.
    type Value: Value;
}

/// Seals [`Distribution`], and leads to its sampler with no method that users would see.
pub trait Listed<T> {
    type Sampler: Sampler<Value = T> + SamplerOf<Self>;
}

/// The way from a distribution to its parts.
pub trait SamplerOf<D: ?Sized> {
    /// Its sampler.
    fn of(distribution: &D) -> &Self;

    /// The table that the sampler reads.
    #[inline(always)]
    fn table(_distribution: &D) -> &[u64] {
        &[]
    }
}

impl<S: Sampler> SamplerOf<S> for S {
    #[inline(always)]
    fn of(distribution: &S) -> &S {
        distribution
    }
}

impl<T: Integer> Distribution for Categorical<'_, T> {
    type Value = T;
}

impl<T: Integer> Listed<T> for Categorical<'_, T> {
    type Sampler = Search<T>;
}

impl<'a, T: Integer> SamplerOf<Categorical<'a, T>> for Search<T> {
    #[inline(always)]
    fn of<'b>(distribution: &'b Categorical<'a, T>) -> &'b Self {
        &distribution.search
    }

    #[inline(always)]
    fn table<'b>(distribution: &'b Categorical<'a, T>) -> &'b [u64] {
        distribution.table
    }
}

#[cfg(feature = "rand")]
impl<T: Integer> rand::distr::Distribution<T> for Categorical<'_, T> {
    #[inline]
    fn sample<R: rand::Rng + ?Sized>(&self, rng: &mut R) -> T {
        super::rand::sample(&self.search, self.table, rng)
    }
}

/// A distribution that is its own sampler, and whose parameters may differ from value to value.
pub trait Parametric: Sampler + FromArguments {
    /// Its row.
    const ROW: Row;
    /// Its profile.
    const PROFILE: Profile;
}

/// Declares the public types and all that follows. `$d` is a dollar sign, for inner macros.
macro_rules! distributions {
    (
        $d:tt $($file:ident::$name:ident<T: $bound:ident> { $($variant:ident: $value:ty),+ })+
        ; $($other_file:ident::$other:ident by $sampler:ident $variants:tt)+
    ) => {
        /// The distributions' own types.
        pub mod types {
            $(pub use crate::distributions::$file::$name;)+
            $(pub use crate::distributions::$other_file::$other;)+
        }

        /// Calls the macro `$then` with the name and type of each [`Parametric`] sampler.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! for_each_parametric {
            ($d then:ident) => {
                $($($d then!($variant, $crate::$name<$value>);)+)+
            };
        }

        $(
            $(impl Parametric for types::$name<$value> {
                const ROW: Row = Row::$name;
                const PROFILE: Profile = Profile::of::<Self>(stringify!($variant));
            })+

            // One implementation for all types, so that `T` is inferred from the value wanted.
            impl<T: $bound> Distribution for types::$name<T> where Self: Sampler<Value = T> {
                type Value = T;
            }

            impl<T: $bound> Listed<T> for types::$name<T> where Self: Sampler<Value = T> {
                type Sampler = Self;
            }

            #[cfg(feature = "rand")]
            impl<T: $bound> rand::distr::Distribution<T> for types::$name<T>
            where
                Self: Sampler<Value = T>,
            {
                #[inline]
                fn sample<R: rand::Rng + ?Sized>(&self, rng: &mut R) -> T {
                    super::rand::sample(self, &[], rng)
                }
            }
        )+

        rows! {
            $d
            $($file::$name by $name { $($variant: $value),+ })+
            $($other_file::$other by $sampler $variants)+
        }
    };
}

macro_rules! rows {
    ($d:tt $($file:ident::$name:ident by $sampler:ident { $($variant:ident: $value:ty),+ })+) => {
        /// A distribution of the table, apart from its type and parameters.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "each variant is named for its type")]
        pub enum Row {
            $($name,)+
        }

        impl Row {
            /// Every row.
            pub const ALL: &'static [Self] = &[$(Self::$name),+];

            /// The ways to ask for it.
            pub const fn signatures(self) -> &'static [Signature] {
                match self {
                    $(Self::$name => super::$file::SIGNATURES,)+
                }
            }

            /// The types of its values. The first is the default.
            pub fn value_types(self) -> &'static [ValueType] {
                match self {
                    $(Self::$name => &[$(<$value>::TYPE),+],)+
                }
            }

            /// The sampler for an argument to each parameter of `signature`, if there are values
            /// of this type.
            pub fn sampler(
                self,
                value_type: ValueType,
                signature: &Signature,
                arguments: &[Number],
            ) -> Option<Result<AnySampler, ArgumentError>> {
                $($(if (self, value_type) == (Self::$name, <$value>::TYPE) {
                    return Some(super::$file::$sampler::from_arguments(signature, arguments)
                        .map(AnySampler::$variant));
                })+)+
                None
            }
        }

        samplers! {
            $d
            NativeI32(Native<i32>)
            NativeU32(Native<u32>)
            NativeU64(Native<u64>)
            NativeU128(Native<u128>)
            TabledU32(Tabled<u32>)
            TabledU64(Tabled<u64>)
            $($($variant(super::$file::$sampler<$value>))+)+
        }
    };
}

macro_rules! samplers {
    ($d:tt $($variant:ident($sampler:ty))+) => {
        /// A sampler of any type.
        #[derive(Clone, Copy, Debug)]
        #[repr(C)]
        #[allow(missing_docs, reason = "each variant is named for its sampler")]
        pub enum AnySampler {
            $($variant($sampler),)+
        }

        impl AnySampler {
            /// The sampler of `distribution`.
            #[inline]
            pub fn of<D: Distribution>(distribution: &D) -> Self {
                let sampler: &dyn Any = D::Sampler::of(distribution);
                $(if let Some(&sampler) = sampler.downcast_ref() {
                    return Self::$variant(sampler);
                })+
                unreachable!("a row lacks a type that its sampler has")
            }

            /// The bits of the value for the low bits of `word`.
            pub fn sample_bits(&self, word: u128, context: &Plain) -> u128 {
                match self {
                    $(Self::$variant(it) => {
                        Word::from_low(it.sample(Word::from_low(word), context).to_word())
                    })+
                }
            }

            /// What does not depend on the parameters.
            #[inline]
            pub fn profile(&self) -> &'static Profile {
                match self {
                    $(Self::$variant(_) => &const { Profile::of::<$sampler>(stringify!($variant)) },)+
                }
            }
        }

        /// Evaluates `$body` with the sampler inside an [`AnySampler`].
        #[doc(hidden)]
        #[macro_export]
        macro_rules! with_sampler {
            ($d any:expr, $d inner:ident => $d body:expr) => {
                match $d any {
                    $($crate::internal::AnySampler::$variant($d inner) => $d body,)+
                }
            };
        }

        /// Calls the macro `$then` with the name of each variant of [`AnySampler`].
        #[doc(hidden)]
        #[macro_export]
        macro_rules! for_each_sampler {
            ($d then:ident) => {
                $($d then!($variant);)+
            };
        }
    };
}

distributions! { $
    standard::Standard<T: Value> {
        StandardF64: f64, StandardF32: f32,
        StandardU64: u64, StandardU32: u32, StandardI64: i64, StandardI32: i32
    }
    uniform::Uniform<T: Value> {
        UniformF64: f64, UniformF32: f32,
        UniformI64: i64, UniformI32: i32, UniformU64: u64, UniformU32: u32
    }
    normal::Normal<T: Float> { NormalF64: f64, NormalF32: f32 }
    exponential::Exponential<T: Float> { ExponentialF64: f64, ExponentialF32: f32 }
    lognormal::LogNormal<T: Float> { LogNormalF64: f64, LogNormalF32: f32 }
    gamma::Gamma<T: Float> { GammaF64: f64, GammaF32: f32 }
    beta::Beta<T: Float> { BetaF64: f64, BetaF32: f32 }
    chi_squared::ChiSquared<T: Float> { ChiSquaredF64: f64, ChiSquaredF32: f32 }
    student_t::StudentT<T: Float> { StudentTF64: f64, StudentTF32: f32 }
    weibull::Weibull<T: Float> { WeibullF64: f64, WeibullF32: f32 }
    truncated_normal::TruncatedNormal<T: Float> {
        TruncatedNormalF64: f64, TruncatedNormalF32: f32
    }
    bernoulli::Bernoulli<T: Integer> {
        BernoulliI64: i64, BernoulliI32: i32, BernoulliU64: u64, BernoulliU32: u32
    }
    binomial::Binomial<T: Integer> {
        BinomialI64: i64, BinomialI32: i32, BinomialU64: u64, BinomialU32: u32
    }
    poisson::Poisson<T: Integer> {
        PoissonI64: i64, PoissonI32: i32, PoissonU64: u64, PoissonU32: u32
    }
    geometric::Geometric<T: Integer> {
        GeometricI64: i64, GeometricI32: i32, GeometricU64: u64, GeometricU32: u32
    }

    // These are not their own samplers.
    ;
    categorical::Categorical by Search {
        CategoricalI64: i64, CategoricalI32: i32, CategoricalU64: u64, CategoricalU32: u32
    }
    permutation::Permutation by Shuffle {
        PermutationI64: i64, PermutationI32: i32, PermutationU64: u64, PermutationU32: u32
    }
}

impl Row {
    /// Every way to ask for a distribution.
    pub fn all_signatures() -> impl Iterator<Item = (Self, &'static Signature)> {
        Self::ALL.iter().flat_map(|&row| row.signatures().iter().map(move |it| (row, it)))
    }
}

impl AnySampler {
    /// The sampler of a native output of this type.
    pub fn native(value_type: ValueType) -> Self {
        match value_type {
            ValueType::I32 => Self::NativeI32(Native::default()),
            ValueType::U32 => Self::NativeU32(Native::default()),
            ValueType::U64 => Self::NativeU64(Native::default()),
            ValueType::U128 => Self::NativeU128(Native::default()),
            ValueType::I64 | ValueType::F32 | ValueType::F64 => {
                unreachable!("no generator's own output is {value_type}")
            }
        }
    }
}

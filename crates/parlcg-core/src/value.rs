//! The types that a stream can hold.

use core::fmt::{self, Debug, Display};
use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::arithmetic::{Word, power_of_two};

/// A [`Value`] type, named at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is named for its type")]
pub enum ValueType {
    U32,
    U64,
    /// Only as the native output of an LCG whose modulus exceeds 2^64.
    U128,
    I32,
    I64,
    F32,
    F64,
}

impl ValueType {
    /// The size of a value in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
            Self::U128 => 16,
        }
    }

    /// Whether this is `f32` or `f64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The type's name in Rust.
    pub const fn name(self) -> &'static str {
        match self {
            Self::U32 => "u32",
            Self::U64 => "u64",
            Self::U128 => "u128",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }
}

impl Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// `u32`, `u64`, `u128`, `i32`, `i64`, `f32` or `f64`. It cannot be implemented elsewhere.
///
/// Every such type is [`bytemuck::Pod`], so a slice of values can be viewed as bytes.
pub trait Value: Repr + Default + PartialOrd + Debug + Display + Send + Sync + 'static {
    /// This type, as data.
    const TYPE: ValueType;
}

/// `f32` or `f64`.
pub trait Float: Value + Real {}

/// `u32`, `u64`, `i32` or `i64`.
pub trait Integer: Value + Whole {}

/// Keeps other crates from implementing [`Repr`], whose sizes the back ends trust.
pub trait Sealed {}

// The methods of the traits below show through the public ones, so programs may call them. Write
// any new one as a free function.

/// A value as bits.
pub trait Repr: Sealed + bytemuck::Pod {
    /// The unsigned type of the same size.
    type Bits: Word;

    /// The value with these bits.
    fn from_word(bits: Self::Bits) -> Self;
    /// The value's bits.
    fn to_word(self) -> Self::Bits;
    /// The nearest `f64`, or for a `u128` one next to it.
    fn to_f64(self) -> f64;
}

/// What [`Integer`] needs.
pub trait Whole: Repr + Ord + Into<i128> + TryFrom<i128> {}

macro_rules! impl_value {
    ($value:ty, $tag:ident, $bits:ty, |$x:ident| $to_f64:expr) => {
        impl Value for $value {
            const TYPE: ValueType = ValueType::$tag;
        }

        impl Sealed for $value {}

        impl Repr for $value {
            type Bits = $bits;

            #[inline(always)]
            fn from_word(bits: $bits) -> Self {
                Self::from_ne_bytes(bits.to_ne_bytes())
            }
            #[inline(always)]
            fn to_word(self) -> $bits {
                <$bits>::from_ne_bytes(self.to_ne_bytes())
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                let $x = self;
                $to_f64
            }
        }
    };
}
impl_value!(u32, U32, u32, |x| x.into());
impl_value!(i32, I32, u32, |x| x.into());
impl_value!(f32, F32, u32, |x| x.into());
impl_value!(u64, U64, u64, |x| x as f64);
impl_value!(i64, I64, u64, |x| x as f64);
impl_value!(f64, F64, u64, |x| x);
// A GPU has no conversion from 128 bits.
impl_value!(u128, U128, u128, |x| (x >> 64) as u64 as f64 * power_of_two(64) + x as u64 as f64);

macro_rules! impl_integer {
    ($($integer:ty),+) => {$(
        impl Integer for $integer {}
        impl Whole for $integer {}
    )+};
}
impl_integer!(u32, i32, u64, i64);

/// What [`Float`] needs: operations that IEEE 754 rounds exactly.
pub trait Real:
    Repr
    + Debug
    + PartialOrd
    + Send
    + Sync
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + 'static
{
    /// The bits of the significand that are stored.
    const FRACTION_BITS: u32;

    /// The nearest value of this type.
    fn from_f64(x: f64) -> Self;
    /// The nearest value to `bits` as an unsigned integer.
    fn from_unsigned(bits: Self::Bits) -> Self;
    /// The nearest value to `bits` as a signed integer.
    fn from_signed(bits: Self::Bits) -> Self;
}

macro_rules! impl_float {
    ($float:ident, $signed:ty) => {
        impl Float for $float {}

        impl Real for $float {
            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;

            #[inline(always)]
            fn from_f64(x: f64) -> Self {
                x as Self
            }
            #[inline(always)]
            fn from_unsigned(bits: Self::Bits) -> Self {
                bits as Self
            }
            #[inline(always)]
            fn from_signed(bits: Self::Bits) -> Self {
                bits as $signed as Self
            }
        }
    };
}
impl_float!(f32, i32);
impl_float!(f64, i64);

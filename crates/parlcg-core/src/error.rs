//! Why parameters were refused.

use core::fmt;
use core::ops::RangeInclusive;

use crate::{Float, Seed, Value, ValueType};

/// Parameters that describe no generator, distribution or move. The message names the cause.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParameterError {
    /// The modulus is below 2, or above 2^64 and not a power of two up to 2^128.
    Modulus,
    /// The named number exceeds its limit.
    #[non_exhaustive]
    TooLarge {
        /// What the number is.
        name: &'static str,
        /// The number.
        value: u128,
        /// The greatest allowed.
        limit: u128,
    },
    /// Output bits were chosen for a modulus that is not a power of two.
    BitsNeedPowerOfTwo,
    /// The original of this generator does not take this seed.
    Seed(Seed, &'static str),
    /// Only the PCG generators have numbered streams.
    NotPcg(&'static str),
    /// A PCG increment is even.
    EvenIncrement,
    /// A state has the wrong number of words.
    #[non_exhaustive]
    StateWords {
        /// How many the generator has.
        expected: usize,
        /// How many were given.
        found: usize,
    },
    /// One half of an `mrg32k3a` state is all zero.
    ZeroTriple,
    /// A generator was converted to the type of another.
    #[non_exhaustive]
    OtherGenerator {
        /// The name of the type's generator.
        expected: &'static str,
        /// The name of the generator at hand.
        found: &'static str,
    },
    /// The multiplier shares a factor with the modulus, so a step cannot be undone.
    Irreversible,
    /// Distances are known only for moduli that are powers of two.
    DistanceNeedsPowerOfTwo,
    /// One generator never reaches the other.
    Unreachable,
    /// The generator's original defines no substreams, so they need a length.
    NoSubstreamLength(&'static str),
    /// A substream length is zero or exceeds the period.
    SubstreamLength(u128),
    /// A substream lies past the end of the period.
    #[non_exhaustive]
    PastPeriod {
        /// The substream asked for.
        index: u128,
        /// How many fit.
        count: u128,
    },
    /// The named parameter is infinite or NaN.
    NotFinite(&'static str, f64),
    /// The named parameter is negative.
    Negative(&'static str, f64),
    /// The named parameter is zero or negative.
    NotPositive(&'static str, f64),
    /// The named parameter is NaN, or outside the range that its distribution can honour.
    #[non_exhaustive]
    OutOfRange {
        /// What the parameter is.
        name: &'static str,
        /// The parameter.
        value: f64,
        /// The least allowed.
        least: f64,
        /// The greatest allowed.
        greatest: f64,
    },
    /// A range holds no value.
    EmptyRange,
    /// Some values would be too large for their type.
    Overflow(ValueType),
    /// Some values that must be positive would round to zero.
    Underflow(ValueType),
    /// Some counts would be too large for their type.
    CountOverflow(ValueType),
    /// A weight is negative or not finite.
    #[non_exhaustive]
    Weight {
        /// Its position.
        index: usize,
        /// The weight.
        value: f64,
    },
    /// No weight is above zero.
    NoWeight,
    /// Substreams were asked of a substream, or of a key's item.
    NestedSubstreams,
}

impl ParameterError {
    pub(crate) const fn check_at_most(
        name: &'static str,
        value: u128,
        limit: u128,
    ) -> Result<(), Self> {
        if value <= limit { Ok(()) } else { Err(Self::TooLarge { name, value, limit }) }
    }

    #[inline(always)]
    pub(crate) fn check_finite(name: &'static str, value: impl Value) -> Result<(), Self> {
        let value = value.to_f64();
        if value.is_finite() { Ok(()) } else { Err(Self::NotFinite(name, value)) }
    }

    #[inline(always)]
    pub(crate) fn check_not_negative(name: &'static str, value: impl Value) -> Result<(), Self> {
        Self::check_finite(name, value)?;
        let value = value.to_f64();
        if value >= 0.0 { Ok(()) } else { Err(Self::Negative(name, value)) }
    }

    /// Gives `value` as an `f64`.
    #[inline(always)]
    pub(crate) fn check_within(
        name: &'static str,
        value: impl Value,
        range: RangeInclusive<f64>,
    ) -> Result<f64, Self> {
        let (value, least, greatest) = (value.to_f64(), *range.start(), *range.end());
        range.contains(&value).then_some(value).ok_or(Self::OutOfRange {
            name,
            value,
            least,
            greatest,
        })
    }

    #[inline(always)]
    pub(crate) fn check_holds<T: Float>(magnitude: f64) -> Result<(), Self> {
        T::from_f64(magnitude).to_f64().is_finite().then_some(()).ok_or(Self::Overflow(T::TYPE))
    }
}

impl fmt::Display for ParameterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Modulus => {
                write!(f, "the modulus must be from 2 to 2^64, or a power of two up to 2^128")
            }
            Self::TooLarge { name, value, limit } => {
                write!(f, "{name} is {value}, but must be at most {limit}")
            }
            Self::BitsNeedPowerOfTwo => {
                write!(f, "output bits can be chosen only if the modulus is a power of two")
            }
            Self::Seed(seed, allowed) => {
                write!(f, "the seed {seed} is out of range: this generator takes {allowed}")
            }
            Self::NotPcg(name) => write!(
                f,
                "{name} has no PCG streams: choose pcg64dxsm, pcg64 or pcg32, or use substreams"
            ),
            Self::EvenIncrement => write!(f, "a PCG increment must be odd"),
            Self::StateWords { expected, found } => {
                let plural = if expected == 1 { "" } else { "s" };
                write!(f, "this generator's state has {expected} number{plural}, not {found}")
            }
            Self::ZeroTriple => {
                write!(f, "neither the first nor the last three state words may be all zero")
            }
            Self::OtherGenerator { expected, found } => {
                write!(f, "expected a {expected} generator, but this one is {found}")
            }
            Self::Irreversible => write!(
                f,
                "cannot jump back: the multiplier shares a factor with the modulus, so a step has \
                 no inverse"
            ),
            Self::DistanceNeedsPowerOfTwo => {
                write!(f, "distances are known only if the modulus is a power of two")
            }
            Self::Unreachable => write!(f, "the two generators are not on one sequence"),
            Self::NestedSubstreams => f.write_str(
                "substreams do not nest, and a key's items are its substreams: substream 2 of 1 \
                 would be substream 1 of 2. Use a key's children, or jump by an offset",
            ),
            Self::NoSubstreamLength(name) => {
                write!(f, "{name} defines no substreams of its own: give a substream length")
            }
            Self::SubstreamLength(length) => write!(
                f,
                "the substream length is {length}, but must be from 1 step to the generator's period"
            ),
            Self::PastPeriod { index, count } => write!(
                f,
                "substream {index} lies past the period, which holds {count} of this length: choose \
                 a lower one, a shorter length or a longer period"
            ),
            Self::NotFinite(name, value) => write!(f, "{name} is {value}, but must be finite"),
            Self::Negative(name, value) => write!(f, "{name} is {value}, but must be 0 or more"),
            Self::NotPositive(name, value) => write!(f, "{name} is {value}, but must be above 0"),
            Self::OutOfRange { name, value, least, greatest } => {
                write!(f, "{name} is {value:?}, but must be from {least:?} to {greatest:?}")
            }
            Self::EmptyRange => {
                write!(f, "the range is empty: its upper end must be above its lower end")
            }
            Self::Overflow(value_type) => {
                write!(f, "some values would overflow {value_type}: choose a smaller scale")
            }
            Self::Underflow(value_type) => {
                write!(f, "some values would round to zero in {value_type}: choose a larger scale")
            }
            Self::Weight { index, value } => {
                write!(f, "weight {index} is {value}, but must be finite and 0 or more")
            }
            Self::NoWeight => write!(f, "at least one weight must be above 0"),
            Self::CountOverflow(value_type) => {
                write!(f, "some counts could overflow {value_type}: choose a wider type")
            }
        }
    }
}

impl core::error::Error for ParameterError {}

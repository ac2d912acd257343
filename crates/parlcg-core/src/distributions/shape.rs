//! Distributions as data: the maps from one word to the bits of one value.

use core::fmt::Debug;

use super::exponential;
use super::normal::{self, Pieces};
use crate::arithmetic::{Word, power_of_two};
use crate::choice::choice;
use crate::engine::Kind;
use crate::value::Real;

/// A map from a word to a value. Bulk code is compiled once for each implementation.
pub trait Shape: Copy + Debug + Send + Sync + 'static {
    /// The name that the shape's kernels carry.
    const NAME: &'static str;
    /// What a value is made from.
    type Word: Word;
    /// The bits of a value.
    type Bits: Word;

    /// The generator's output that supplies the words.
    fn kind(&self) -> Kind;

    /// The value for `word`.
    fn apply(&self, word: Self::Word, pieces: &impl Pieces) -> Self::Bits;

    /// The code path that [`Shape::apply`] takes.
    #[inline(always)]
    fn choices(&self) -> (Form, Unit) {
        (Form::Raw, Unit::Truncated)
    }

    /// This shape with [`Shape::choices`] replaced, by equal values that are constants.
    #[inline(always)]
    fn with_choices(self, _form: Form, _unit: Unit) -> Self {
        self
    }

    /// Forgets the shape's type.
    fn erase(self) -> AnyShape;
}

/// A shape of any type.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant is named for its shape")]
pub enum AnyShape {
    Scaled32(Scaled<f32>),
    Scaled64(Scaled<f64>),
    Below32(Below32),
    Below64(Below64),
    Whole128(Whole128),
}

choice! {
    /// What a [`Scaled`] shape does.
    pub enum Form {
        /// Keeps the word.
        Raw,
        /// A float in [0, 1).
        Unit,
        /// A float in a range.
        Uniform,
        /// A normal variate with mean 0 and standard deviation 1.
        StandardNormal,
        /// Any normal variate.
        Normal,
        /// An exponential variate.
        Exponential,
    }
}

choice! {
    /// How a generator's word becomes a float in [0, 1).
    pub enum Unit {
        /// As many of its top bits as the float holds.
        Truncated,
        /// Likewise, but never zero, as in MCNP.
        Positive,
        /// The nearest float, which can be 1, as in OpenMC.
        Rounded,
        /// The word already has the bits of the float.
        Given,
    }
}

impl Unit {
    /// The float for `word`.
    #[inline(always)]
    pub fn of<F: Real>(self, word: F::Bits) -> F {
        let digits = F::FRACTION_BITS + 1;
        let top = word >> (F::Bits::BITS - digits);
        let scale = |bits: u32| F::from_f64(power_of_two(-(bits as i32)));
        match self {
            Self::Truncated => F::from_signed(top) * scale(digits),
            Self::Positive => F::from_signed(top.max(1.into())) * scale(digits),
            Self::Rounded => F::from_unsigned(word) * scale(F::Bits::BITS),
            Self::Given => F::from_word(word),
        }
    }
}

/// Every shape whose value is as wide as its word, which is as wide as `F`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scaled<F> {
    /// The distribution.
    pub form: Form,
    /// The generator's way to a float in [0, 1).
    pub unit: Unit,
    /// The lower end of a range, or a mean.
    pub offset: F,
    /// The width of a range, a standard deviation, or the inverse of a rate.
    pub scale: F,
    /// The greatest value of a range.
    pub ceiling: F,
}

impl<F: Real> Scaled<F> {
    /// `form` with no shift and no scale.
    #[inline(always)]
    pub fn plain(form: Form, f64_unit: Unit) -> Self {
        let unit = if F::Bits::BITS == 64 { f64_unit } else { Unit::Truncated };
        let (zero, one) = (F::from_f64(0.0), F::from_f64(1.0));
        Self { form, unit, offset: zero, scale: one, ceiling: one }
    }

    /// offset + scale·x.
    #[inline(always)]
    pub fn stretch(&self, x: F) -> F {
        self.offset + self.scale * x
    }

    /// No value is greater in magnitude. Infinite if a value could overflow.
    pub fn bound(&self) -> f64 {
        let zero = F::Bits::default();
        let magnitude = |word| F::from_word(self.apply(word, &normal::StaticPieces)).to_f64().abs();
        match self.form {
            Form::Raw | Form::Unit => 1.0,
            Form::Uniform => self.offset.to_f64().abs().max(self.ceiling.to_f64().abs()),
            Form::StandardNormal | Form::Normal | Form::Exponential => {
                magnitude(zero).max(magnitude(!zero))
            }
        }
    }
}

impl<F: Real> Shape for Scaled<F> {
    const NAME: &'static str = if F::Bits::BITS == 32 { "scaled32" } else { "scaled64" };
    type Word = F::Bits;
    type Bits = F::Bits;

    #[inline(always)]
    fn kind(&self) -> Kind {
        match (matches!(self.form, Form::Unit | Form::Uniform), F::Bits::BITS) {
            (true, 32) => Kind::F32,
            (true, _) => Kind::F64,
            (false, 32) => Kind::U32,
            (false, _) => Kind::U64,
        }
    }

    #[inline(always)]
    fn apply(&self, word: F::Bits, pieces: &impl Pieces) -> F::Bits {
        let value = match self.form {
            Form::Raw => return word,
            Form::Unit | Form::Uniform => {
                let unit = self.unit.of::<F>(word);
                if self.form == Form::Unit {
                    return unit.to_word();
                }
                // Rounding can reach the excluded end.
                let x = self.stretch(unit);
                if x < self.ceiling { x } else { self.ceiling }
            }
            Form::StandardNormal | Form::Normal => {
                let z = normal::quantile::<F>(word, pieces);
                if self.form == Form::Normal { self.stretch(z) } else { z }
            }
            Form::Exponential => exponential::quantile::<F>(word) * self.scale,
        };
        value.to_word()
    }

    #[inline(always)]
    fn choices(&self) -> (Form, Unit) {
        (self.form, self.unit)
    }

    #[inline(always)]
    fn with_choices(self, form: Form, unit: Unit) -> Self {
        Self { form, unit, ..self }
    }

    fn erase(self) -> AnyShape {
        F::erase(self)
    }
}

/// A 32-bit integer from `low` to `low + last`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Below32 {
    pub(crate) low: u32,
    pub(crate) last: u32,
}

impl Shape for Below32 {
    const NAME: &'static str = "below32";
    type Word = u64;
    type Bits = u32;

    #[inline(always)]
    fn kind(&self) -> Kind {
        Kind::U64
    }

    #[inline(always)]
    fn apply(&self, word: u64, _: &impl Pieces) -> u32 {
        // In halves, because vector units multiply only 32 bits by 32 in full.
        let times_span = |half: u64| half * u64::from(self.last) + half;
        let product = times_span(word >> 32) + (times_span(word & 0xFFFF_FFFF) >> 32);
        self.low.wrapping_add((product >> 32) as u32)
    }

    fn erase(self) -> AnyShape {
        AnyShape::Below32(self)
    }
}

/// A 64-bit integer from `low` to `low + last`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Below64 {
    pub(crate) low: u64,
    pub(crate) last: u64,
}

impl Shape for Below64 {
    const NAME: &'static str = "below64";
    type Word = u128;
    type Bits = u64;

    #[inline(always)]
    fn kind(&self) -> Kind {
        Kind::U64
    }

    #[inline(always)]
    fn apply(&self, word: u128, _: &impl Pieces) -> u64 {
        let times_span = |half: u64| u128::from(half) * u128::from(self.last) + u128::from(half);
        let product = times_span((word >> 64) as u64) + (times_span(word as u64) >> 64);
        self.low.wrapping_add((product >> 64) as u64)
    }

    fn erase(self) -> AnyShape {
        AnyShape::Below64(self)
    }
}

/// A native output of 128 bits, unchanged.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Whole128;

impl Shape for Whole128 {
    const NAME: &'static str = "whole128";
    type Word = u128;
    type Bits = u128;

    #[inline(always)]
    fn kind(&self) -> Kind {
        Kind::Native
    }

    #[inline(always)]
    fn apply(&self, word: u128, _: &impl Pieces) -> u128 {
        word
    }

    fn erase(self) -> AnyShape {
        AnyShape::Whole128(self)
    }
}

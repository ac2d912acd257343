//! What a distribution is to the back ends: a map from one word to one value.

use core::fmt::Debug;

use super::deferral::Deferral;
use super::network::Network;
use super::recipe::Recipe;
use crate::arithmetic::Word;
use crate::family::Output;
use crate::math::normal;
use crate::unit::Unit;
use crate::value::Real;
use crate::{Value, ValueType};

/// A distribution with checked parameters. It is `repr(C)` data, which a kernel takes as it is.
pub trait Sampler: Copy + Debug + Send + Sync + 'static {
    /// What a value is made from. A `u128` is two of the generator's `u64`.
    type Word: Word;
    /// The type of the values.
    type Value: Value;

    /// The generator's output that supplies the words.
    const OUTPUT: Output = if Self::Word::BITS == 32 { Output::U32 } else { Output::U64 };
    /// Whether a value is a function of [`Context::normal`] of its word, and of nothing else. The
    /// back ends then find the normals in their own, faster ways.
    const TRANSFORMS_NORMAL: bool = false;
    /// Whether it calls [`Context::normal`], which it does only with words of its own width.
    const READS_NORMALS: bool = Self::TRANSFORMS_NORMAL;
    /// Whether a value costs little more than its word.
    const IS_CHEAP: bool = false;
    /// Whether the parameters choose between two long methods. Where each value has its own, the back
    /// ends then sort the values by [`Sampler::takes_second_method`].
    const HAS_TWO_METHODS: bool = false;
    /// Whether it makes attempts until one is accepted, which takes tens of nanoseconds.
    const REJECTS: bool =
        Self::HAS_TWO_METHODS || (Self::READS_NORMALS && !Self::TRANSFORMS_NORMAL);

    /// The value for `word`.
    fn sample(&self, word: Self::Word, context: &impl Context) -> Self::Value;

    /// The method, if it rejects.
    #[inline(always)]
    fn recipe(&self) -> Option<Recipe> {
        None
    }

    /// The value for what its [`Sampler::recipe`] gives.
    fn finish(&self, _result: f64) -> Self::Value {
        unreachable!("only a sampler that rejects has a recipe")
    }

    /// A magnitude that no value exceeds, if a fixed point below it keeps the typical values whole.
    /// Without one, `sums` refuses the distribution.
    fn bound(&self) -> Option<f64> {
        None
    }

    /// If it is a permutation's, the network. Its words are then the indices of a stream, whose
    /// generator supplies only the key.
    #[inline(always)]
    fn network(&mut self) -> Option<&mut Network> {
        None
    }

    /// Whether these parameters take the second of two methods.
    #[inline(always)]
    fn takes_second_method(&self) -> bool {
        false
    }

    /// The code path that these parameters take, where a GPU would lose time by choosing it.
    #[inline(always)]
    fn path(&self) -> u32 {
        0
    }

    /// The same sampler, with its [`Sampler::path`] replaced by an equal one that is a constant.
    #[inline(always)]
    fn with_path(self, _path: u32) -> Self {
        self
    }
}

/// What a sampler needs besides its word.
pub trait Context {
    /// The float in [0, 1) that the generator makes of `word`.
    fn unit<F: Real>(&self, word: F::Bits) -> F;

    /// [`normal::quantile`], by whatever way is fastest here.
    fn normal<F: Real>(&self, word: F::Bits) -> F;

    /// A word of the distribution's own table.
    fn entry(&self, position: u32) -> u64;

    /// A byte of that table.
    #[inline(always)]
    fn byte(&self, position: u32) -> u32 {
        self.entry(position / 8).to_ne_bytes()[position as usize % 8].into()
    }

    /// What takes over the attempts of a method that rejects, if values can be deferred.
    #[inline(always)]
    fn deferral(&self) -> Option<&Deferral> {
        None
    }
}

/// The context of a single draw: how the generator makes its `f64`, and the distribution's table.
#[derive(Clone, Copy)]
pub struct Plain<'a>(pub Unit, pub &'a [u64]);

impl Context for Plain<'_> {
    #[inline(always)]
    fn unit<F: Real>(&self, word: F::Bits) -> F {
        self.0.of(word)
    }

    #[inline(always)]
    fn normal<F: Real>(&self, word: F::Bits) -> F {
        normal::quantile(word)
    }

    #[inline(always)]
    fn entry(&self, position: u32) -> u64 {
        self.1[position as usize]
    }
}

/// The greater magnitude of the values for the least word and the greatest. If values rise with
/// their words, none exceeds it.
#[inline(always)]
pub fn magnitude_at_ends<S: Sampler<Value: Real>>(sampler: &S) -> f64 {
    use crate::value::Repr;

    let context = Plain(Unit::Truncated, &[]);
    let least = sampler.sample(S::Word::default(), &context).to_f64();
    least.abs().max(sampler.sample(!S::Word::default(), &context).to_f64().abs())
}

/// The types and constants of a [`Sampler`], as data.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the sampler's items explain them")]
pub struct Profile {
    /// The name that the sampler has in the PTX.
    pub name: &'static str,
    pub word_bits: u32,
    pub value_type: ValueType,
    pub output: Output,
    pub reads_normals: bool,
    pub is_cheap: bool,
    pub has_two_methods: bool,
    pub rejects: bool,
}

impl Profile {
    /// The profile of `S`.
    pub const fn of<S: Sampler>(name: &'static str) -> Self {
        Self {
            name,
            word_bits: S::Word::BITS,
            value_type: S::Value::TYPE,
            output: S::OUTPUT,
            reads_normals: S::READS_NORMALS,
            is_cheap: S::IS_CHEAP,
            has_two_methods: S::HAS_TWO_METHODS,
            rejects: S::REJECTS,
        }
    }
}

//! A generator's values, numbered.

mod law;
mod plan;
mod seeker;
mod summation;

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::sync::{Arc, OnceLock};

pub use law::Law;
use parlcg_core::internal::{Form, Kind, Scaled, Shape, Unit, Whole128};
pub(crate) use plan::{Plan, Span, with_shape, with_source};
pub(crate) use seeker::Seeker;
pub(crate) use summation::Summation;

use crate::error::require;
use crate::{AnyGenerator, Cpu, Distribution, Draw, Result, Value};

/// The values of one distribution from one generator, each at a fixed index.
///
/// The value at an index is the same whichever device makes it and whatever else is asked for. A
/// stream never changes: to go on where a call ended, pass the next index.
///
/// ```
/// use parlcg::{Pcg64, Standard, Stream, prelude::*};
///
/// let stream = Stream::new(Pcg64::seed_from_u64(42), Standard::<f64>::new());
/// assert_eq!(stream.at(0), 0.7739560485559633); // numpy.random.default_rng(42).random()
///
/// let mut far = [0.0; 1000];
/// stream.fill(1 << 100, &mut far)?;
/// assert_eq!(far[7], stream.at((1 << 100) + 7));
/// # Ok::<(), parlcg::Error>(())
/// ```
#[derive(Clone)]
pub struct Stream<T> {
    plan: Plan,
    seeker: OnceLock<Arc<dyn Seeker>>,
    values: PhantomData<T>,
}

impl<T: Value> Stream<T> {
    /// The values of `distribution`, with index 0 where `rng` stands. `rng` is a generator or a
    /// [`Substream`](crate::Substream).
    pub fn new(rng: impl Draw, distribution: impl Distribution<Value = T>) -> Self {
        let shape = distribution.shape(rng.f64_unit());
        Self::of(Plan::new(rng.to_any(), shape.kind(), shape.erase()))
    }

    /// The outputs of the generator's original program, as [`Draw::next_native`] gives them.
    ///
    /// # Errors
    /// If `T` is not [`AnyGenerator::native_type`].
    pub fn native(rng: impl Draw) -> Result<Self> {
        let rng = rng.to_any();
        let (name, native) = (rng.algorithm(), rng.native_type());
        require!(native == T::TYPE, "the native output of {name} is {native}, not {}", T::TYPE);
        let shape = match native.size() {
            4 => Scaled::<f32>::plain(Form::Raw, Unit::Truncated).erase(),
            8 => Scaled::<f64>::plain(Form::Raw, Unit::Truncated).erase(),
            _ => Whole128.erase(),
        };
        Ok(Self::of(Plan::new(rng, Kind::Native, shape)))
    }

    /// The stream whose value j is this one's value `offset + j·stride`.
    ///
    /// # Errors
    /// If `stride` is zero, or the first or second of those indices exceeds 128 bits.
    pub fn strided(&self, offset: u128, stride: u128) -> Result<Self> {
        self.plan.strided(offset, stride).map(Self::of)
    }

    /// The value at `index`. On a [strided](Stream::strided) stream, the sequence simply goes on
    /// past the index at which a fill would be refused.
    #[inline]
    pub fn at(&self, index: u128) -> T {
        let mut value = T::default();
        self.seeker().fill(index, bytemuck::bytes_of_mut(&mut value));
        value
    }

    /// Fills `out` with the values from index `first` on, using this thread's vector unit.
    ///
    /// # Errors
    /// If the values run past the last index, 2^128 - 1.
    pub fn fill(&self, first: u128, out: &mut [T]) -> Result<()> {
        Cpu::single().fill(self, first, out)
    }

    /// The number of indices in `range`. An open end reaches as far as a `u64` can count.
    ///
    /// # Errors
    /// If `range` is reversed, runs past the last index, or holds more than a `u64` can count.
    pub fn count(&self, range: impl RangeBounds<u128>) -> Result<u64> {
        self.plan.span(range).map(|span| span.count)
    }

    /// For `lcg-gen`'s records. It is hidden because it would let substreams nest.
    #[doc(hidden)]
    pub fn generator(&self) -> &AnyGenerator {
        &self.plan.generator
    }

    /// The index that value 0 had before [`Stream::strided`].
    pub fn offset(&self) -> u128 {
        self.plan.offset
    }

    /// How far apart successive values were before [`Stream::strided`].
    pub fn stride(&self) -> u128 {
        self.plan.stride
    }

    /// The steps of the generator that a value takes: a whole number, or ½.
    pub fn steps_per_value(&self) -> f64 {
        f64::from(self.half_steps_per_value()) / 2.0
    }

    pub(crate) fn half_steps_per_value(&self) -> u32 {
        self.plan.half_steps_per_value()
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    #[inline]
    pub(crate) fn seeker(&self) -> &dyn Seeker {
        self.seeker.get_or_init(|| seeker::new(&self.plan)).as_ref()
    }

    fn of(plan: Plan) -> Self {
        Self { plan, seeker: OnceLock::new(), values: PhantomData }
    }
}

impl<T: Value> fmt::Debug for Stream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("generator", &self.generator().algorithm())
            .field("state", &&*self.generator().state())
            .field("type", &T::TYPE)
            .field("offset", &self.offset())
            .field("stride", &self.stride())
            .finish_non_exhaustive()
    }
}

//! A stream without its type, so that the back ends are compiled once, in this crate.

use std::ops::{Bound, Range, RangeBounds};

use parlcg_core::internal::{
    AnyShape, Cursor, Engine, Family, Kind, Recurrence, Running, Shape, StaticPieces, Word, Words,
};
use parlcg_core::with_engine;

use crate::error::require;
use crate::{AnyGenerator, Error, Generator, Result};

#[derive(Clone, Debug)]
pub struct Plan {
    pub generator: AnyGenerator,
    pub shape: AnyShape,
    pub offset: u128,
    pub stride: u128,
    pub kind: Kind,
}

/// Consecutive indices that all exist.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub first: u128,
    pub count: u64,
}

impl Span {
    /// The index at `position` from the start.
    pub fn index(&self, position: u64) -> u128 {
        self.first + u128::from(position)
    }

    /// The indices at `positions`, of which there is at least one.
    pub fn part(&self, positions: Range<u64>) -> Self {
        Self { first: self.index(positions.start), count: positions.end - positions.start }
    }
}

/// Evaluates `$body` with the shape inside an [`AnyShape`].
macro_rules! with_shape {
    ($any:expr, $shape:ident => $body:expr) => {
        match $any {
            parlcg_core::internal::AnyShape::Scaled32($shape) => $body,
            parlcg_core::internal::AnyShape::Scaled64($shape) => $body,
            parlcg_core::internal::AnyShape::Below32($shape) => $body,
            parlcg_core::internal::AnyShape::Below64($shape) => $body,
            parlcg_core::internal::AnyShape::Whole128($shape) => $body,
        }
    };
}
pub(crate) use with_shape;

/// Evaluates `$body` with a plan's values from `$first` on, as a `Source` of its family and shape.
macro_rules! with_source {
    ($plan:expr, $first:expr, $source:ident => $body:expr) => {
        $crate::stream::with_shape!($plan.shape, shape => {
            with_source!($plan, $first, shape, $source => $body)
        })
    };
    ($plan:expr, $first:expr, $shape:expr, $source:ident => $body:expr) => {
        parlcg_core::with_engine!($plan.generator.engine(), engine => {
            let (words, start) = $plan.words(engine, $first);
            let $source = parlcg_kernel::Source { words, start, shape: $shape };
            $body
        })
    };
}
pub(crate) use with_source;

impl Plan {
    pub fn new(generator: AnyGenerator, kind: Kind, shape: AnyShape) -> Self {
        Self { generator, kind, shape, offset: 0, stride: 1 }
    }

    pub fn strided(&self, offset: u128, stride: u128) -> Result<Self> {
        require!(stride > 0, "the stride is 0, but must be at least 1");
        let offset = self.unstrided(offset).ok_or_else(past_the_end)?;
        let stride = self.stride.checked_mul(stride).ok_or_else(past_the_end)?;
        Ok(Self { offset, stride, ..self.clone() })
    }

    /// The index that `index` had before any striding, unless that exceeds 128 bits.
    pub fn unstrided(&self, index: u128) -> Option<u128> {
        index.checked_mul(self.stride)?.checked_add(self.offset)
    }

    /// [`Plan::unstrided`], for an index in a [`Span`].
    pub fn original_index(&self, index: u128) -> u128 {
        self.offset + index * self.stride
    }

    /// Checks that `count` values exist from `first` on.
    pub fn span_from(&self, first: u128, count: u128) -> Result<Span> {
        if count > 0 {
            let last = first.checked_add(count - 1).ok_or_else(past_the_end)?;
            self.unstrided(last).ok_or_else(past_the_end)?;
        }
        let count = u64::try_from(count).map_err(|_| too_many())?;
        Ok(Span { first, count })
    }

    pub fn span(&self, range: impl RangeBounds<u128>) -> Result<Span> {
        let first = match range.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(before) => before.checked_add(1).ok_or_else(past_the_end)?,
            Bound::Unbounded => 0,
        };
        let length = |end: u128| {
            end.checked_sub(first).ok_or_else(|| {
                Error::parameter(format!("the range from {first} to {end} runs backwards"))
            })
        };
        let count = match range.end_bound() {
            Bound::Excluded(&end) => length(end)?,
            Bound::Included(&last) if last < first => length(last + 1)?,
            Bound::Included(&last) => length(last)?.saturating_add(1),
            Bound::Unbounded => {
                let last = (u128::MAX - self.offset) / self.stride;
                last.saturating_sub(first).saturating_add(1).min(u64::MAX.into())
            }
        };
        self.span_from(first, count)
    }

    /// The words of the values, and the cursor at `first`.
    pub fn words<F: Family, W: Word>(
        &self,
        engine: &Engine<F>,
        first: u128,
    ) -> (Words<F, W>, Cursor<F>) {
        let (words, origin) = Words::new(engine, self.kind, self.offset, self.stride);
        (words, words.repeat(&words.one_step(), first, origin))
    }

    pub fn value_size(&self) -> usize {
        fn size<S: Shape>(_: S) -> usize {
            size_of::<S::Bits>()
        }
        with_shape!(self.shape, shape => size(shape))
    }

    pub fn half_steps_per_value(&self) -> u32 {
        with_shape!(self.shape, shape => self.half_steps(&shape))
    }

    fn half_steps<S: Shape>(&self, _: &S) -> u32 {
        let halves = with_engine!(self.generator.engine(), engine => {
            Words::<_, S::Word>::new(engine, self.kind, 0, 1).0.are_halves()
        });
        if halves { 1 } else { 2 * self.generator.steps_of::<S::Word>(self.kind) }
    }

    /// The bits of the value at an index in a [`Span`], by the generator's own jump and draw. This
    /// shares no indexing with the back ends, so it can check them.
    pub fn by_scalar_jump(&self, index: u128) -> u128 {
        with_shape!(self.shape, shape => self.jump_and_draw(&shape, self.original_index(index)))
    }

    fn jump_and_draw<S: Shape>(&self, shape: &S, index: u128) -> u128 {
        let mut rng = self.generator.clone();
        let word = match self.half_steps(shape) {
            1 => {
                rng.jump_steps(index / 2);
                Word::from_low(rng.next_word::<u64>(self.kind) >> (index % 2 * 32))
            }
            half_steps => {
                (0..half_steps / 2).for_each(|_| rng.jump_steps(index));
                rng.next_word(self.kind)
            }
        };
        shape.apply(word, &StaticPieces).into()
    }
}

fn past_the_end() -> Error {
    Error::parameter(
        "the range runs past the last index, 2^128 - 1: lower the offset, count or stride",
    )
}

fn too_many() -> Error {
    Error::parameter("the range holds more than 2^64 - 1 values: ask for it in parts")
}

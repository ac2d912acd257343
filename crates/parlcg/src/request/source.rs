//! The arguments of a draw, and all of their checks that need no device.

use parlcg_core::internal::ItemZero;
use parlcg_kernel::Rows;

use super::job::{Indices, Job};
use crate::error::require;
use crate::items::{Draws, IdList, Ids};
use crate::stream::{AnyStream, Mapping};
use crate::varying::Plan;
use crate::{Error, Generator, Key, Result, ValueType};

/// Where a draw's words come from, and the distribution that they go through.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Source<'a> {
    /// One row: the values of `stream` from index `first` on.
    Stream { stream: &'a AnyStream, first: u128 },
    /// A row for each of `ids`: the values of `stream` from index id·width on.
    Rows { stream: &'a AnyStream, ids: Ids<'a> },
    /// A row for each of `ids`: what that item of `key` draws after `steps_taken` steps, and its
    /// element of any `own_steps` more.
    Items {
        mapping: &'a Mapping,
        key: Key,
        ids: Ids<'a>,
        steps_taken: u64,
        own_steps: Option<Ids<'a>>,
    },
}

/// A draw. It changes nothing but its destination, so it always gives the same values.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The rows.
    pub source: Source<'a>,
    /// The values in each.
    pub width: u64,
    /// Parameters for each value. The source then has the distribution [`Plan::words`].
    pub plan: Option<&'a Plan<'a>>,
}

impl<'a> Request<'a> {
    /// The `count` values of `stream` from index `first` on.
    pub fn fill(stream: &'a AnyStream, first: u128, count: usize) -> Self {
        Self { source: Source::Stream { stream, first }, width: count as u64, plan: None }
    }

    /// The `width` values of `stream` for each of `ids`.
    pub fn gather(stream: &'a AnyStream, ids: Ids<'a>, width: usize) -> Self {
        Self { source: Source::Rows { stream, ids }, width: width as u64, plan: None }
    }

    /// The type of the values.
    pub fn value_type(&self) -> ValueType {
        self.plan.map_or(self.mapping().profile(), |it| it.profile).value_type
    }

    /// The steps that each item has taken afterwards. A stream has no position, and gives 0.
    pub fn steps_after(&self) -> Result<u64> {
        let Source::Items { mapping, steps_taken, .. } = self.source else { return Ok(0) };
        let width = self.width;
        let steps = match mapping.network().map(|it| it.count()) {
            Some(n) => {
                require!(width <= n, "a permutation of {n} cannot fill a row of {width}");
                Some(width.min(1) * u64::from(Rows::<u128>::STEPS))
            }
            None => width.checked_mul(mapping.profile().word_bits.div_ceil(u64::BITS).into()),
        };
        let after = steps.and_then(|it| it.checked_add(steps_taken));
        after.ok_or_else(|| Error::parameter("an item has only 2^64 - 1 steps"))
    }

    /// The number of values, or `u64::MAX` if that is less.
    pub(crate) fn count(&self) -> u64 {
        match self.source {
            Source::Stream { .. } => self.width,
            Source::Rows { ids, .. } | Source::Items { ids, .. } => {
                ids.0.count().saturating_mul(self.width)
            }
        }
    }

    /// Checks the request for a destination with `room` for so many values, and has `make` write
    /// them if there are any. Returns [`Request::steps_after`].
    pub(crate) fn run(&self, room: u64, make: impl FnOnce(&Job) -> Result<()>) -> Result<u64> {
        let (count, steps) = (self.count(), self.steps_after()?);
        require!(count == room, "there are {count} values, but the output holds {room}");
        if let Source::Items { ids, own_steps: Some(steps), .. } = self.source {
            let (ids, steps) = (ids.0.count(), steps.0.count());
            require!(ids == steps, "there are {ids} ids, but {steps} counts of steps");
        }
        if let Some(plan) = self.plan {
            let word_bits = self.mapping().profile().word_bits;
            assert_eq!((plan.job.count, plan.profile.word_bits), (count, word_bits));
        }
        if count > 0 {
            make(&Job { indices: self.indices()?, plan: self.plan })?;
        }
        Ok(steps)
    }

    fn indices(&self) -> Result<Indices<'a>> {
        let width = self.width;
        Ok(match self.source {
            Source::Stream { stream, first } => {
                Indices::Span(stream, stream.span_from(first, width.into())?)
            }
            Source::Rows { stream, ids: Ids(ids) } => {
                if !matches!(ids, IdList::Gpu { .. }) {
                    let last_row = u128::from(ids.bounds().1) * u128::from(width);
                    stream.span_from(last_row, width.into())?;
                }
                Indices::Rows { stream, ids, width }
            }
            Source::Items { mapping, key, ids: Ids(ids), steps_taken, own_steps } => {
                let mut first = key.item(0);
                first.jump_steps(steps_taken.into());
                let (zero, own_steps) = (ItemZero::new(first), own_steps.map(|it| it.0));
                Indices::Items(Draws {
                    zero,
                    mapping,
                    ids,
                    own_steps,
                    width,
                    on_gpu: Default::default(),
                })
            }
        })
    }

    fn mapping(&self) -> &'a Mapping {
        match self.source {
            Source::Stream { stream, .. } | Source::Rows { stream, .. } => stream.mapping(),
            Source::Items { mapping, .. } => mapping,
        }
    }
}

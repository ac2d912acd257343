//! One call's draws from some items, as the back ends see them.

use std::ops::Range;

use parlcg_core::internal::{AnySampler, ITEM_JUMPS, ItemZero};

use super::ids::IdList;
use crate::AnyStream;

/// A row of `width` values for each id. There is at least one value.
#[derive(Clone, Copy)]
pub struct Draws<'a> {
    /// Item 0, at its next draw.
    pub zero: ItemZero,
    pub sampler: AnySampler,
    pub ids: IdList<'a>,
    pub width: u64,
}

impl Draws<'_> {
    pub fn row_bytes(&self) -> usize {
        self.width as usize * self.sampler.profile().value_type.size()
    }

    /// The rows at `positions`.
    pub fn part(&self, positions: Range<u64>) -> Self {
        Self { ids: self.ids.part(positions), ..*self }
    }

    /// The stream that starts with the row at `position`. A wide row is made fastest as that.
    pub fn row(&self, position: u64) -> AnyStream {
        let rng = self.zero.generator(self.zero.state_of(&ITEM_JUMPS, self.ids.id(position)));
        // A stream would use both halves of a step, and a draw uses one.
        let stride = if self.sampler.profile().word_bits == 32 { 2 } else { 1 };
        AnyStream::of(rng.into(), self.sampler).strided(0, stride).expect("the stride is small")
    }
}

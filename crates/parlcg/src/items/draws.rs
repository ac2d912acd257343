//! One call's draws from some items, as the back ends see them.

use std::ops::Range;

use parlcg_core::internal::{ITEM_JUMPS, ItemZero, OWN_JUMPS};
use parlcg_kernel::{Rows, Shuffles};

use super::ids::IdList;
use crate::stream::{AnyStream, Mapping};

/// A row of `width` values for each id. There is at least one value.
#[derive(Clone, Copy)]
pub struct Draws<'a> {
    /// Item 0, at its next draw.
    pub zero: ItemZero,
    pub mapping: &'a Mapping,
    pub ids: IdList<'a>,
    /// The steps that each item has taken beyond those of `zero`.
    pub own_steps: Option<IdList<'a>>,
    pub width: u64,
    pub on_gpu: GpuDraws,
}

/// What only a draw into a GPU's memory can ask for.
#[derive(Clone, Copy, Default)]
pub struct GpuDraws {
    /// As in `ItemList`.
    pub key_address: u64,
    pub has_signed_ids: bool,
    pub half: Option<parlcg_kernel::Half>,
}

impl Draws<'_> {
    pub fn row_bytes(&self) -> usize {
        self.width as usize
            * self.on_gpu.half.map_or(self.mapping.profile().value_type.size(), |_| 2)
    }

    /// The same job, if each row is a permutation.
    pub fn shuffles(&self) -> Option<Shuffles> {
        let (rows, count) = (Rows::new(self.zero, self.width), self.ids.count());
        self.mapping.network().map(|network| Shuffles { rows, network, count })
    }

    /// The rows at `positions`.
    pub fn part(&self, positions: Range<u64>) -> Self {
        let own_steps = self.own_steps.map(|it| it.part(positions.clone()));
        Self { ids: self.ids.part(positions), own_steps, ..*self }
    }

    /// The state at which the row at `position` starts.
    pub fn start(&self, position: u64) -> u128 {
        let state = self.zero.state_of(&ITEM_JUMPS, self.ids.id(position));
        self.own_steps.map_or(state, |it| self.zero.jumped(&OWN_JUMPS, state, it.id(position)))
    }

    /// The stream that starts with the row at `position`. A wide row is made fastest as that.
    pub fn row(&self, position: u64) -> AnyStream {
        let rng = self.zero.generator(self.start(position));
        AnyStream::of(rng.into(), self.mapping.clone()).into_draws()
    }
}

//! Values where they were made.

use std::ops::Range;

use parlcg_core::internal::{Extremes, Frame, Moments};

use crate::cuda::Workspace;
use crate::stream::Plan;
use crate::{Checksum, Cpu, Gpu, Result, Value};

/// Consecutive values in the memory of the device that made them, from
/// [`Devices::fold`](crate::Devices::fold). There is at least one.
#[derive(Clone, Copy)]
pub struct Chunk<'a, T> {
    pub(super) plan: &'a Plan,
    pub(super) first: u128,
    pub(super) store: Store<'a, T>,
}

#[derive(Clone, Copy)]
pub enum Store<'a, T> {
    Host { cpu: Cpu, values: &'a [T] },
    Gpu { workspace: &'a Workspace<T>, start: usize, end: usize },
}

/// Where the values of a [`Chunk`] are. They stay there until its closure returns.
#[derive(Clone, Copy, Debug)]
pub enum Place<'a, T> {
    /// In host memory.
    Host(&'a [T]),
    /// In the memory of a GPU.
    #[non_exhaustive]
    Gpu {
        /// The GPU. What is queued on it here runs before the memory is used again.
        gpu: &'a Gpu,
        /// The device address of the first value.
        address: u64,
    },
}

impl<'a, T: Value> Chunk<'a, T> {
    /// The index of the first value.
    pub fn first(&self) -> u128 {
        self.first
    }

    /// The number of values.
    pub fn count(&self) -> usize {
        match self.store {
            Store::Host { values, .. } => values.len(),
            Store::Gpu { start, end, .. } => end - start,
        }
    }

    /// Where the values are.
    pub fn place(&self) -> Place<'a, T> {
        match self.store {
            Store::Host { values, .. } => Place::Host(values),
            Store::Gpu { workspace, start, end } => {
                Place::Gpu { gpu: workspace.gpu(), address: workspace.address(start..end) }
            }
        }
    }

    /// A copy of the values in host memory.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        match self.store {
            Store::Host { values, .. } => Ok(values.to_vec()),
            Store::Gpu { workspace, start, end } => {
                let mut values = vec![T::default(); end - start];
                workspace.read(start, &mut values).map(|()| values)
            }
        }
    }

    /// The checksum of the values at the indices that they had before any striding, taken where
    /// they are.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn checksum(&self) -> Result<Checksum> {
        let (first, stride) = (self.plan.original_index(self.first), self.plan.stride);
        match self.store {
            Store::Host { cpu, values } => Ok(cpu.checksum(first, stride, values)),
            Store::Gpu { workspace, start, end } => workspace.checksum(start..end, first, stride),
        }
    }

    /// The values at `positions` in this chunk.
    pub(super) fn slice(&self, positions: Range<usize>) -> Self {
        let store = match self.store {
            Store::Host { cpu, values } => Store::Host { cpu, values: &values[positions.clone()] },
            Store::Gpu { workspace, start, .. } => {
                Store::Gpu { workspace, start: start + positions.start, end: start + positions.end }
            }
        };
        Self { first: self.first + positions.start as u128, store, ..*self }
    }

    pub(super) fn extremes(&self) -> Result<Extremes<T>> {
        match self.store {
            Store::Host { cpu, values } => Ok(cpu.extremes(values)),
            Store::Gpu { workspace, start, end } => workspace.extremes(start..end),
        }
    }

    /// Gives `take` moments that together are the chunk's.
    pub(super) fn moments(&self, frame: &Frame<T>, mut take: impl FnMut(&Moments)) -> Result<()> {
        match self.store {
            Store::Host { cpu, values } => take(&cpu.moments(frame, values)),
            Store::Gpu { workspace, start, end } => workspace.moments(start..end, frame, take)?,
        }
        Ok(())
    }
}

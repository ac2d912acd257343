//! Values in the memory of the device that made them.

use std::ops::Range;

use parlcg_core::internal::{Extremes, Frame, Moments};

use crate::cuda::Workspace;
use crate::{Checksum, Cpu, Gpu, Result, Value};

#[derive(Clone, Copy)]
pub enum Store<'a, T> {
    Host { cpu: Cpu, values: &'a [T] },
    Gpu { workspace: &'a Workspace, start: usize, end: usize },
}

/// Where the values of a [`Chunk`](crate::Chunk) are. They stay there until its closure returns.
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

impl<'a, T: Value> Store<'a, T> {
    pub fn len(self) -> usize {
        match self {
            Self::Host { values, .. } => values.len(),
            Self::Gpu { start, end, .. } => end - start,
        }
    }

    pub fn place(self) -> Place<'a, T> {
        match self {
            Self::Host { values, .. } => Place::Host(values),
            Self::Gpu { workspace, start, end } => {
                Place::Gpu { gpu: workspace.gpu(), address: workspace.address::<T>(start..end) }
            }
        }
    }

    pub fn slice(self, positions: Range<usize>) -> Self {
        match self {
            Self::Host { cpu, values } => Self::Host { cpu, values: &values[positions] },
            Self::Gpu { workspace, start, .. } => {
                Self::Gpu { workspace, start: start + positions.start, end: start + positions.end }
            }
        }
    }

    pub fn to_vec(self) -> Result<Vec<T>> {
        match self {
            Self::Host { values, .. } => Ok(values.to_vec()),
            Self::Gpu { workspace, start, end } => {
                let mut values = vec![T::default(); end - start];
                workspace.read(start, &mut values).map(|()| values)
            }
        }
    }

    /// The checksum of the values at the indices `first`, `first + stride`, …
    pub fn checksum(self, first: u128, stride: u128) -> Result<Checksum> {
        match self {
            Self::Host { cpu, values } => Ok(cpu.checksum(first, stride, values)),
            Self::Gpu { workspace, start, end } => {
                workspace.checksum::<T>(start..end, first, stride)
            }
        }
    }

    pub fn extremes(self) -> Result<Extremes<T>> {
        match self {
            Self::Host { cpu, values } => Ok(cpu.extremes(values)),
            Self::Gpu { workspace, start, end } => workspace.extremes(start..end),
        }
    }

    /// Gives `take` moments that together are those of the values.
    pub fn moments(self, frame: &Frame<T>, mut take: impl FnMut(&Moments)) -> Result<()> {
        match self {
            Self::Host { cpu, values } => take(&cpu.moments(frame, values)),
            Self::Gpu { workspace, start, end } => workspace.moments(start..end, frame, take)?,
        }
        Ok(())
    }
}

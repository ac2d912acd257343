//! Values where they were made.

use std::ops::Range;

use crate::backend::Store;
use crate::{AnyStream, Checksum, Place, Result, Value};

/// Consecutive values in the memory of the device that made them, from
/// [`Devices::fold`](crate::Devices::fold). There is at least one.
#[derive(Clone, Copy)]
pub struct Chunk<'a, T> {
    pub(super) stream: &'a AnyStream,
    pub(super) first: u128,
    pub(super) store: Store<'a, T>,
}

impl<'a, T: Value> Chunk<'a, T> {
    /// The index of the first value.
    pub fn first(&self) -> u128 {
        self.first
    }

    /// The number of values.
    pub fn count(&self) -> usize {
        self.store.len()
    }

    /// Where the values are.
    pub fn place(&self) -> Place<'a, T> {
        self.store.place()
    }

    /// A copy of the values in host memory.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.store.to_vec()
    }

    /// The checksum of the values at the indices that they had before any striding, taken where
    /// they are.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn checksum(&self) -> Result<Checksum> {
        self.store.checksum(self.stream.original_index(self.first), self.stream.stride())
    }

    /// The values at `positions` in this chunk.
    pub(super) fn slice(&self, positions: Range<usize>) -> Self {
        let first = self.first + positions.start as u128;
        Self { first, store: self.store.slice(positions), ..*self }
    }
}

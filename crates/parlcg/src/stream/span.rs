//! Checked ranges of a stream.

use std::ops::Range;

use crate::Result;
use crate::error::require;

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

/// Checks that the output of a gather has `room` for exactly its values.
pub fn check_gather_lengths(ids: usize, width: usize, room: usize) -> Result<()> {
    let needed = ids as u128 * width as u128;
    let agree = needed == room as u128;
    require!(agree, "{ids} ids of width {width} have {needed} values, but the output holds {room}");
    Ok(())
}

//! The size of a tally's memory, and merging and reading one on the host.

use std::sync::atomic::Ordering::Relaxed;

use parlcg_core::internal::tally::{
    Scale, TALLY_HEADER, add_counts, add_units, cells, check, counts, read, scale,
};

use crate::error::require;
use crate::{Result, SharedTally, TallyError};

/// Far more than any memory holds, and so few that no count of their words overflows.
const MOST_CELLS: u64 = 1 << 40;

/// The words of a tally's memory. In an empty one, all are 0 but the first, which is `bound`.
///
/// # Errors
/// If there can be no such tally.
pub fn memory_len(cells: usize, bound: f64) -> Result<usize> {
    Scale::new(bound).ok_or(TallyError::Bound(bound))?;
    require!(
        (1..=MOST_CELLS).contains(&(cells as u64)),
        "a tally has from 1 to 2^40 cells, not {cells}"
    );
    Ok(TALLY_HEADER + 4 * cells)
}

/// As [`Tally::merge`](super::Tally::merge).
pub fn merge(own: &SharedTally, other: &SharedTally) -> Result<()> {
    let (mine, theirs) = (cells(own), cells(other));
    if (mine.len(), scale(own)) != (theirs.len(), scale(other)) {
        return Err(TallyError::Mismatch.into());
    }
    mine.iter().zip(theirs).for_each(|(cell, other)| add_units(cell, read(other)));
    add_counts(own, other);
    Ok(())
}

/// Fills `out` as [`Tally::values`](super::Tally::values) does.
pub fn write_values(tally: &SharedTally, out: &mut [f64]) -> Result<()> {
    let (scale, mut greatest) = (scale(tally), 0f64);
    for (value, cell) in out.iter_mut().zip(cells(tally)) {
        *value = scale.value(read(cell));
        greatest = greatest.max(value.abs());
    }
    Ok(check(scale, counts(tally).map(|it| it.load(Relaxed)), greatest)?)
}

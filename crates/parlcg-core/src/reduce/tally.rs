//! The memory of a tally, to which any thread of a CPU or a GPU adds.

use core::fmt;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use super::cell::{BOUNDS, Cell, Scale};

/// The words before the cells: the bound's bits, the three [`Count`]s, and zeros.
pub const TALLY_HEADER: usize = 8;

/// What a tally counts beside its cells, by the place of that count.
#[derive(Clone, Copy, Debug)]
pub enum Count {
    /// Terms that were not finite, or exceeded the bound.
    BadTerms = 1,
    /// Terms for a cell that there is not.
    BadPositions,
    /// Terms that were no whole number of units.
    Rounded,
}

/// Why a tally cannot be made, added or read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TallyError {
    /// This bound is not from 1e-200 to 1e200.
    Bound(f64),
    /// So many terms were not finite, or exceeded the bound.
    Terms(u64),
    /// So many terms were for a cell that there is not.
    Positions(u64),
    /// The bound is so large that rounding could show in the greatest cell.
    Rounding,
    /// Two tallies differ in their cells or bounds.
    Mismatch,
    /// What was to be loaded is no tally.
    Damaged,
}

/// A `parlcg::Tally` as the threads that add to it see it, on the host or in a kernel.
#[derive(Clone, Copy, Debug)]
pub struct SharedTally<'a> {
    header: &'a [AtomicU64; TALLY_HEADER],
    cells: &'a [[AtomicU64; 4]],
    scale: Scale,
}

impl<'a> SharedTally<'a> {
    /// The tally in `memory`, which in a kernel is that of a `parlcg::GpuTally`.
    ///
    /// # Panics
    /// If that holds no tally.
    #[inline(always)]
    pub fn new(memory: &'a [AtomicU64]) -> Self {
        let (header, cells) = memory.split_first_chunk().expect("this is no tally");
        let scale = Scale::new(f64::from_bits(header[0].load(Relaxed))).expect("this is no tally");
        Self { header, cells: cells.as_chunks().0, scale }
    }

    /// Adds `term` to the cell at `position`. If either is out of range, reading the values fails.
    #[inline(always)]
    pub fn add(&self, position: usize, term: f64) {
        let Some(cell) = self.cells.get(position) else {
            return self.count(Count::BadPositions, 1);
        };
        if !self.scale.holds(term) {
            return self.count(Count::BadTerms, 1);
        }
        let (units, is_rounded) = self.scale.units(term);
        self.count(Count::Rounded, is_rounded.into());
        add_units(cell, units);
    }

    #[inline(always)]
    fn count(&self, which: Count, more: u64) {
        fetch_add(&self.header[which as usize], more);
    }
}

/// Adds to a cell that other threads add to.
///
/// Each carry is made by the one addition that overflows, so additions may interleave in any way.
#[inline(always)]
pub fn add_units(cell: &[AtomicU64; 4], units: Cell) {
    let add = |at: usize, carry: bool| {
        let (word, wrapped) = units[at].overflowing_add(carry.into());
        wrapped | fetch_add(&cell[at], word).overflowing_add(word).1
    };
    // A loop would keep the units in a GPU's local memory.
    add(3, add(2, add(1, add(0, false))));
}

/// Most of a term's words are 0, and those cost nothing.
#[inline(always)]
fn fetch_add(word: &AtomicU64, addend: u64) -> u64 {
    if addend == 0 { 0 } else { word.fetch_add(addend, Relaxed) }
}

/// The inside of a tally, for the back ends.
pub mod inside {
    use super::*;

    /// Its scale.
    #[inline(always)]
    pub fn scale(tally: &SharedTally) -> Scale {
        tally.scale
    }

    /// Its cells.
    #[inline(always)]
    pub fn cells<'a>(tally: &SharedTally<'a>) -> &'a [[AtomicU64; 4]] {
        tally.cells
    }

    /// Its [`Count`]s, in order.
    #[inline(always)]
    pub fn counts<'a>(tally: &SharedTally<'a>) -> [&'a AtomicU64; 3] {
        [Count::BadTerms, Count::BadPositions, Count::Rounded].map(|it| &tally.header[it as usize])
    }

    /// Adds those of `other` to them.
    #[inline(always)]
    pub fn add_counts(tally: &SharedTally, other: &SharedTally) {
        for (own, other) in counts(tally).into_iter().zip(counts(other)) {
            fetch_add(own, other.load(Relaxed));
        }
    }

    /// The words of a cell to which no thread is adding.
    #[inline(always)]
    pub fn read([a, b, c, d]: &[AtomicU64; 4]) -> Cell {
        [a.load(Relaxed), b.load(Relaxed), c.load(Relaxed), d.load(Relaxed)]
    }

    /// Refuses the values of a tally with this scale and these [`counts`], of which one has the
    /// `greatest` magnitude.
    ///
    /// # Errors
    /// If a term or a position was bad, or rounding could show.
    pub fn check(scale: Scale, counts: [u64; 3], greatest: f64) -> Result<(), TallyError> {
        match counts {
            [_, positions, _] if positions > 0 => Err(TallyError::Positions(positions)),
            [terms, ..] if terms > 0 => Err(TallyError::Terms(terms)),
            [.., rounded] if scale.could_show(rounded, greatest) => Err(TallyError::Rounding),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for TallyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [least, greatest] = BOUNDS;
        match self {
            Self::Bound(it) => {
                write!(f, "the bound is {it:e}, but must be from {least:e} to {greatest:e}")
            }
            Self::Terms(count) => {
                write!(f, "the tally's bound was exceeded, or a term was not finite: {count} in all")
            }
            Self::Positions(count) => {
                write!(f, "a position was out of the tally's range: {count} in all")
            }
            Self::Rounding => f.write_str(
                "the tally's bound is so large that rounding could show in its values: choose one \
                 near its greatest term",
            ),
            Self::Mismatch => f.write_str("only tallies of one shape and bound can be added"),
            Self::Damaged => f.write_str(
                "these are no tally's words, nor the whole sum of those of tallies with one shape and bound",
            ),
        }
    }
}

impl core::error::Error for TallyError {}

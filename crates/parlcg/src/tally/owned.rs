//! A tally on the host.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parlcg_core::internal::tally::{Cell, cells, scale};

use super::terms::Terms;
use super::totals::{memory_len, merge, write_values};
use super::words::{read_header, read_words, words_len, write_words};
use crate::memory::zeroed;
use crate::varying::PerValue;
use crate::{Result, SharedTally};

/// Totals in many cells, such as a flux on a mesh, with the same bits for any order of their terms.
///
/// ```
/// use parlcg::Tally;
///
/// let flux = Tally::new(3, 1e20)?;
/// std::thread::scope(|threads| {
///     for term in [1e20, 0.1, -1e20] {
///         let flux = &flux;
///         threads.spawn(move || flux.add(2, term));
///     }
/// });
/// assert_eq!(flux.values()?, [0.0, 0.0, 0.1]);
/// # Ok::<(), parlcg::Error>(())
/// ```
///
/// A cell is an integer of 32 bytes, with room for 2^62 terms. A term from 2^-137 of the bound up is
/// added exactly, and a smaller one is rounded to within 2^-190 of the bound.
///
/// Read it, save it or add it to another only while no thread is adding to it.
#[derive(Debug)]
pub struct Tally {
    /// It starts a little early, so that no cell lies in two lines of the cache.
    padded: Vec<AtomicU64>,
}

const PADDING: usize = size_of::<Cell>() / size_of::<u64>() - 1;

impl Tally {
    /// So many empty cells, for terms whose magnitude is at most `bound`.
    ///
    /// # Errors
    /// If there are no cells, the bound is not from 1e-200 to 1e200, or memory is short.
    pub fn new(cells: usize, bound: f64) -> Result<Self> {
        let tally = Self { padded: zeroed(memory_len(cells, bound)? + PADDING)? };
        tally.memory()[0].store(bound.to_bits(), Relaxed);
        Ok(tally)
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        cells(&self.shared()).len()
    }

    /// The greatest magnitude of a term.
    pub fn bound(&self) -> f64 {
        scale(&self.shared()).bound()
    }

    /// Adds `term` to the cell at `position`, from any thread. If either is out of range, reading the
    /// values fails.
    #[inline]
    pub fn add(&self, position: usize, term: f64) {
        self.shared().add(position, term);
    }

    /// The tally as code that also runs in a kernel takes it.
    #[inline]
    pub fn shared(&self) -> SharedTally<'_> {
        SharedTally::new(self.memory())
    }

    /// Adds each term to the cell at its position. Either may be one number, or a slice.
    ///
    /// # Errors
    /// If the slices differ in length, or a term or a position is out of range. Nothing has then been
    /// added.
    pub fn add_all<'a>(
        &mut self,
        positions: impl Into<PerValue<'a>>,
        terms: impl Into<PerValue<'a>>,
    ) -> Result<()> {
        Terms::new(&[(positions.into(), self.cells() as u64)], terms.into())?
            .add_alone(&self.shared())
    }

    /// Adds all the terms of `other`, which may come from another device or rank.
    ///
    /// # Errors
    /// If it has another number of cells, or another bound.
    pub fn merge(&self, other: &Self) -> Result<()> {
        merge(&self.shared(), &other.shared())
    }

    /// The `f64` nearest to each cell's total.
    ///
    /// # Errors
    /// If a term or a position was out of range, or the bound is so large that rounding could show in
    /// the greatest cell.
    pub fn values(&self) -> Result<Vec<f64>> {
        let mut values = zeroed(self.cells())?;
        write_values(&self.shared(), &mut values).map(|()| values)
    }

    /// The whole tally as integers, to save or to send. Every language has the same ones.
    ///
    /// Those of several tallies may be added element by element, as `MPI_Allreduce` does with
    /// `MPI_SUM`, and are then those of the merged tally.
    ///
    /// # Errors
    /// If memory is short.
    pub fn to_words(&self) -> Result<Vec<i64>> {
        let mut words = zeroed(words_len(self.cells()))?;
        write_words(&self.shared(), &mut words);
        Ok(words)
    }

    /// The tally of [`Tally::to_words`].
    ///
    /// # Errors
    /// If they are damaged, or are the sum of tallies that differ in their cells or bounds.
    pub fn from_words(words: &[i64]) -> Result<Self> {
        let (cells, bound) = read_header(words)?;
        let tally = Self::new(cells, bound)?;
        read_words(words, &tally.shared()).map(|()| tally)
    }

    pub(crate) fn to_memory(&self) -> Vec<u64> {
        self.memory().iter().map(|it| it.load(Relaxed)).collect()
    }

    pub(crate) fn from_memory(memory: &[u64]) -> Result<Self> {
        let tally = Self { padded: zeroed(memory.len() + PADDING)? };
        tally.memory().iter().zip(memory).for_each(|(own, &word)| own.store(word, Relaxed));
        Ok(tally)
    }

    #[inline]
    fn memory(&self) -> &[AtomicU64] {
        let skipped =
            self.padded.as_ptr().addr().wrapping_neg() % size_of::<Cell>() / size_of::<u64>();
        &self.padded[skipped..][..self.padded.len() - PADDING]
    }
}

//! Tallies.

use std::mem::MaybeUninit;

use parlcg::internal::tally::{Terms, words_len, write_values, write_words};
use parlcg_core::internal::tally::scale;

use crate::arguments::{array, array_mut, given, put};
use crate::status::{Result, Status, bad_argument, report};

/// Totals in many cells, with the same bits for any order of their terms. Any threads may add to one
/// at once, but read it only once they have ended.
pub struct Tally(parlcg::Tally);

/// So many empty cells, for terms whose magnitude is at most `bound`.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_tally_new(
    cells: usize,
    bound: f64,
    out: Option<&mut MaybeUninit<Box<Tally>>>,
) -> Status {
    report(|| put(out, || Ok(Box::new(Tally(parlcg::Tally::new(cells, bound)?)))))
}

/// Does nothing to a null handle.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_tally_free(tally: Option<Box<Tally>>) {
    drop(tally);
}

/// The number of its cells, or 0 for a null handle.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_tally_cells(tally: Option<&Tally>) -> usize {
    tally.map_or(0, |it| it.0.cells())
}

/// Adds `term` to the cell at `position`, counted from 0.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_tally_add(tally: Option<&Tally>, position: u64, term: f64) -> Status {
    report(|| {
        let tally = given(tally, "the tally")?;
        let shared = tally.0.shared();
        if position >= tally.0.cells() as u64 || !scale(&shared).holds(term) {
            return tally.add_all(&[position], &[term]);
        }
        shared.add(position as usize, term);
        Ok(())
    })
}

/// The same for `count` terms. If one is refused, none is added.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_tally_add_all(
    tally: Option<&Tally>,
    positions: *const u64,
    terms: *const f64,
    count: usize,
) -> Status {
    // SAFETY: the caller's arrays are as long as it says.
    report(|| unsafe {
        given(tally, "the tally")?.add_all(
            array(positions, count, "the list of positions")?,
            array(terms, count, "the list of terms")?,
        )
    })
}

/// Adds all the terms of `other`, which must be another tally with the same cells and bound.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_tally_merge(tally: Option<&Tally>, other: Option<&Tally>) -> Status {
    report(|| {
        let (tally, other) = (given(tally, "the tally")?, given(other, "the other tally")?);
        if std::ptr::eq(tally, other) {
            return Err(bad_argument("both are one tally: a copy of its handle is no new tally"));
        }
        Ok(tally.0.merge(&other.0)?)
    })
}

/// Writes the `double` nearest to each cell's total. It fails if the bound is so large that rounding
/// could show in the greatest.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_tally_values(
    tally: Option<&Tally>,
    out: *mut f64,
    count: usize,
) -> Status {
    report(|| {
        let tally = &given(tally, "the tally")?.0;
        // SAFETY: the caller's arrays are as long as it says.
        Ok(write_values(&tally.shared(), unsafe { room(out, count, tally.cells()) }?)?)
    })
}

/// The number of the words of `parlcg_tally_to_words`, or 0 for a null handle.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_tally_word_count(tally: Option<&Tally>) -> usize {
    tally.map_or(0, |it| words_len(it.0.cells()))
}

/// Writes the whole tally as integers, to save or to send. Those of several tallies may be added element
/// by element, as `MPI_Allreduce` does with `MPI_SUM`, and are then those of the merged tally.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_tally_to_words(
    tally: Option<&Tally>,
    out: *mut i64,
    count: usize,
) -> Status {
    report(|| {
        let tally = &given(tally, "the tally")?.0;
        // SAFETY: the caller's arrays are as long as it says.
        write_words(&tally.shared(), unsafe { room(out, count, words_len(tally.cells())) }?);
        Ok(())
    })
}

/// The tally of such words.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_tally_from_words(
    words: *const i64,
    count: usize,
    out: Option<&mut MaybeUninit<Box<Tally>>>,
) -> Status {
    report(|| {
        // SAFETY: the caller's arrays are as long as it says.
        let words = unsafe { array(words, count, "the list of words") }?;
        put(out, || Ok(Box::new(Tally(parlcg::Tally::from_words(words)?))))
    })
}

impl Tally {
    fn add_all(&self, positions: &[u64], terms: &[f64]) -> Result {
        let axes = [(positions.into(), self.0.cells() as u64)];
        Ok(Terms::new(&axes, terms.into())?.add_shared(&self.0.shared())?)
    }
}

unsafe fn room<'a, T>(out: *mut T, count: usize, needed: usize) -> Result<&'a mut [T]> {
    if count != needed {
        return Err(bad_argument(format!("the array has {count} elements, but needs {needed}")));
    }
    // SAFETY: the caller's arrays are as long as it says.
    unsafe { array_mut(out, count, "the array") }
}

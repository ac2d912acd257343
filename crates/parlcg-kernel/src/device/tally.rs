//! The entry points that add to a tally, and read it.

use core::slice;
use core::sync::atomic::AtomicU64;

use parlcg_core::SharedTally;
use parlcg_core::internal::tally::{add_counts, add_units, cells, read, scale};

use super::entry::ladder;
use super::memory::{load_ahead, report};
use super::{for_each_position, thread, threads};
use crate::{Column, MOST_TALLY_AXES, Scores, TallyAxis};

/// A pointer that is a parameter of its own is known to be global, which spares each atomic operation
/// a test.
type Memory = *const AtomicU64;

#[inline(always)]
unsafe fn tally_at<'a>(start: Memory, words: usize) -> SharedTally<'a> {
    // SAFETY: the host passes a tally.
    SharedTally::new(unsafe { slice::from_raw_parts(start, words) })
}

#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn add_tally(
    job: Scores,
    _: [TallyAxis; MOST_TALLY_AXES],
    tally: Memory,
    words: usize,
) {
    // SAFETY: the axes are the second parameter, and each array has an element for each term.
    unsafe {
        let load = |column: &Column, position| load_ahead(column, position, job.count);
        job.run(ladder(), (thread(), threads()), load, &tally_at(tally, words));
    }
}

/// Adds the cells of `other` from `first` up to `end`, and with the first of all its counts.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn merge_tally(
    own: Memory,
    other: Memory,
    words: usize,
    [first, end]: [u64; 2],
) {
    // SAFETY: the host passes two tallies.
    let (own, other) = unsafe { (tally_at(own, words), tally_at(other, words)) };
    for_each_position(end - first, |at| {
        let at = (first + at) as usize;
        add_units(&cells(&own)[at], read(&cells(&other)[at]));
    });
    if first == 0 && thread() == 0 {
        add_counts(&own, &other);
    }
}

/// Writes the values from `first` up to `end`, and lowers the `u64` at `greatest` to the complement of
/// each one's magnitude.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn round_tally(
    tally: Memory,
    words: usize,
    [first, end]: [u64; 2],
    out: *mut f64,
    greatest: u64,
) {
    // SAFETY: the host passes a tally, and room for each value.
    unsafe {
        let (tally, mut own) = (tally_at(tally, words), 0);
        for_each_position(end - first, |at| {
            let value = scale(&tally).value(read(&cells(&tally)[(first + at) as usize]));
            out.add((first + at) as usize).write(value);
            own = value.abs().to_bits().max(own);
        });
        report(greatest, (own != 0).then_some(!own));
    }
}

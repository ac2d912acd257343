//! The entry points that add to a tally, and read it.

use core::slice;
use core::sync::atomic::AtomicU64;

use parlcg_core::SharedTally;
use parlcg_core::internal::tally::{add_counts, add_units, cells, read, scale};

use super::entry::ladder;
use super::memory::{load, report};
use super::{for_each_position, thread, threads};
use crate::{MOST_TALLY_AXES, Scores, TallyAxis};

/// The tally with this address and so many words.
#[inline(always)]
unsafe fn tally_at<'a>([address, words]: [u64; 2]) -> SharedTally<'a> {
    // SAFETY: the host passes a tally.
    SharedTally::new(unsafe { slice::from_raw_parts(address as *const AtomicU64, words as usize) })
}

#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn add_tally(
    job: Scores,
    _: [TallyAxis; MOST_TALLY_AXES],
    tally: [u64; 2],
) {
    // SAFETY: the axes are the second parameter, and each array has an element for each term.
    unsafe {
        let load = |address, is_narrow| load(address, is_narrow);
        job.run(ladder(), (thread(), threads()), load, &tally_at(tally));
    }
}

/// Adds the cells of `other` from `first` up to `end`, and with the first of all its counts.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn merge_tally(own: [u64; 2], other: [u64; 2], [first, end]: [u64; 2]) {
    // SAFETY: the host passes two tallies.
    let (own, other) = unsafe { (tally_at(own), tally_at(other)) };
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
    tally: [u64; 2],
    [first, end]: [u64; 2],
    out: *mut f64,
    greatest: u64,
) {
    // SAFETY: the host passes a tally, and room for each value.
    unsafe {
        let (tally, mut own) = (tally_at(tally), 0);
        for_each_position(end - first, |at| {
            let value = scale(&tally).value(read(&cells(&tally)[(first + at) as usize]));
            out.add((first + at) as usize).write(value);
            own = value.abs().to_bits().max(own);
        });
        report(greatest, (own != 0).then_some(!own));
    }
}

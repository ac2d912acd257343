//! Terms for a tally's cells, from arrays.

use parlcg_core::SharedTally;

use crate::Column;

/// The most axes that a tally has.
pub const MOST_TALLY_AXES: usize = 8;

/// Each term's place along one axis of a tally.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct TallyAxis {
    /// The places.
    pub indices: Column,
    /// The cells along it.
    pub len: u64,
}

/// `count` terms.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scores {
    /// The terms.
    pub terms: Column,
    /// How many there are.
    pub count: u64,
    /// How many of the axes are in use.
    pub axes: u32,
}

impl Scores {
    /// The work of one thread. `load` is as for [`Column::bits`].
    #[inline(always)]
    pub fn run(
        &self,
        axes: &[TallyAxis; MOST_TALLY_AXES],
        (thread, threads): (u32, u32),
        load: impl Fn(&Column, u64) -> u64,
        tally: &SharedTally,
    ) {
        let mut position = u64::from(thread);
        while position < self.count {
            let (term, mut cell, mut is_inside) = (self.terms.bits(position, &load), 0u64, true);
            for TallyAxis { indices, len } in axes.iter().take(self.axes as usize) {
                let index = indices.bits(position, &load);
                (cell, is_inside) =
                    (cell.wrapping_mul(*len).wrapping_add(index), is_inside & (index < *len));
            }
            tally.add(if is_inside { cell as usize } else { usize::MAX }, self.terms.real(term));
            position += u64::from(threads);
        }
    }
}

//! Going through positions so that the threads of a warp take the same one of two long methods.

use core::arch::{asm, nvptx};

use super::memory::shared_address;
use super::{thread, threads, warp};
use crate::{Vary, WARP};

/// The most positions that a warp sorts at once.
const TILE: u32 = Vary::SORTED * WARP;

/// Calls `make` for this thread's share of `count` positions.
///
/// # Safety
/// The whole warp must call this together, and the launch must have the shared memory.
#[inline(always)]
pub unsafe fn by_method(count: u64, is_second: impl Fn(u64) -> bool, mut make: impl FnMut(u64)) {
    // A short launch has shorter tiles, so that every warp has one.
    let rounds = count.div_ceil(threads().max(1).into()).min(Vary::SORTED.into()) as u32;
    let (lane, mut first) = (thread() % WARP, u64::from(thread() / WARP * WARP * rounds));
    // SAFETY: each loop is the same for the whole warp, and each slot is in the warp's own list.
    unsafe {
        let shared = shared_address();
        let slot_address = |slot: u32| shared + 2 * (nvptx::_thread_idx_x() / WARP * TILE + slot);
        while first < count {
            let len = (count - first).min((WARP * rounds).into()) as u32;
            // Bit r is for this thread's position in round r. All are read before any is waited for.
            let mut seconds_of_own = 0;
            for round in (0..Vary::SORTED).take_while(|&it| it < rounds) {
                let place = (round * WARP + lane).min(len - 1);
                seconds_of_own |= u32::from(is_second(first + u64::from(place))) << round;
            }
            // The first method's fill the list from the front, and the second's from the back.
            let (mut front, mut back) = (0, len);
            for round in 0..rounds {
                let (place, second) = (round * WARP + lane, seconds_of_own >> round & 1 == 1);
                let firsts = warp::ballot(place < len && !second);
                let seconds = warp::ballot(place < len && second);
                let before =
                    (if second { seconds } else { firsts } & !(u32::MAX << lane)).count_ones();
                if place < len {
                    let slot = if second { back - 1 - before } else { front + before };
                    asm!("st.shared.u16 [{}], {};", in(reg32) slot_address(slot), in(reg32) place, options(nostack));
                }
                (front, back) = (front + firsts.count_ones(), back - seconds.count_ones());
            }
            warp::meet();
            for round in 0..len.div_ceil(WARP) {
                if round * WARP + lane < len {
                    let place: u32;
                    asm!("ld.shared.u16 {}, [{}];", out(reg32) place, in(reg32) slot_address(round * WARP + lane), options(nostack));
                    make(first + u64::from(place));
                }
                warp::meet();
            }
            first += u64::from(threads() * rounds);
        }
    }
}

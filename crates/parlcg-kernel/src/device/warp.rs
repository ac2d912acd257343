//! Combining values across the threads of a warp.

use core::mem::MaybeUninit;

// Not `asm!`, which the compiler may copy into both arms of a branch.
unsafe extern "C" {
    #[link_name = "llvm.nvvm.shfl.sync.bfly.i32"]
    fn shuffle_xor(members: u32, word: u32, lane_mask: u32, last_lane: u32) -> u32;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    fn vote(members: u32, holds: bool) -> u32;
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    fn barrier(members: u32);
}

/// A bit for each thread for which `holds` is true.
///
/// # Safety
/// The whole warp must call this together.
#[inline(always)]
pub unsafe fn ballot(holds: bool) -> u32 {
    // SAFETY: by the contract.
    unsafe { vote(u32::MAX, holds) }
}

/// Waits for the other threads, and for their stores.
///
/// # Safety
/// The whole warp must call this.
#[inline(always)]
pub unsafe fn meet() {
    // SAFETY: by the contract.
    unsafe { barrier(u32::MAX) }
}

/// The `value` of the thread whose number differs in `bit`.
///
/// # Safety
/// The whole warp must call this together, and `T` must be whole 32-bit words with no padding.
#[inline(always)]
pub unsafe fn exchange<T: Copy>(value: T, bit: u32) -> T {
    let mut other = MaybeUninit::<T>::uninit();
    // SAFETY: each word lies within both values, and the caller vouches for the warp.
    unsafe {
        for word in 0..size_of::<T>() / 4 {
            let own = (&raw const value).cast::<u32>().add(word).read();
            let theirs = shuffle_xor(u32::MAX, own, 1 << bit, crate::WARP - 1);
            other.as_mut_ptr().cast::<u32>().add(word).write(theirs);
        }
        other.assume_init()
    }
}

/// Combines `value` across each aligned team of 2^`team_bits` threads. All get the result.
///
/// # Safety
/// As for [`exchange`].
#[inline(always)]
pub unsafe fn combine<T: Copy>(mut value: T, team_bits: u32, merge: impl Fn(&mut T, &T)) -> T {
    for bit in 0..team_bits {
        // SAFETY: by the contract.
        let other = unsafe { exchange(value, bit) };
        merge(&mut value, &other);
    }
    value
}

//! Shared memory, reading ahead, and telling the host of a refused element.

use core::arch::{asm, global_asm};

use super::{thread, threads, warp};
use crate::{Column, WARP};

global_asm!(".extern .shared .align 16 .b8 shared_memory[];");

/// The address of the block's shared memory, among shared addresses.
#[inline(always)]
pub fn shared_address() -> u32 {
    let address;
    // SAFETY: this sets a register.
    unsafe {
        asm!("mov.u32 {}, shared_memory;", out(reg32) address, options(pure, nomem, nostack))
    };
    address
}

/// The block's shared memory, as an ordinary pointer.
#[inline(always)]
pub fn shared<T>() -> *mut T {
    let pointer;
    // SAFETY: this sets a register.
    unsafe { asm!("cvta.shared.u64 {}, shared_memory;", out(reg64) pointer, options(nostack)) };
    pointer
}

/// In `asm!`, because the compiler splits a read of 16 bytes in two.
///
/// # Safety
/// `address` must be an aligned one in shared memory.
#[inline(always)]
pub unsafe fn read_shared(address: u32) -> [u64; 2] {
    let (low, high);
    // SAFETY: by the contract.
    unsafe {
        asm!(
            "ld.shared.v2.b64 {{{}, {}}}, [{}];",
            out(reg64) low, out(reg64) high, in(reg32) address,
            options(pure, readonly, nostack),
        );
    }
    [low, high]
}

/// # Safety
/// As for [`read_shared`].
#[inline(always)]
pub unsafe fn write_shared(address: u32, [low, high]: [u64; 2]) {
    // SAFETY: by the contract.
    unsafe {
        asm!(
            "st.shared.v2.b64 [{}], {{{}, {}}};",
            in(reg32) address, in(reg64) low, in(reg64) high,
            options(nostack),
        );
    }
}

/// The bits at `position` of a column with `count` elements, while a later round's are fetched.
///
/// # Safety
/// The column must have an array, and those elements.
#[inline(always)]
pub unsafe fn load_ahead(column: &Column, position: u64, count: u64) -> u64 {
    let (address, later) = (column.from(position).address, position + 2 * u64::from(threads()));
    // SAFETY: by the contract.
    unsafe {
        if later < count {
            prefetch(column.from(later).address);
        }
        if column.is_f32 {
            (address as *const u32).read().into()
        } else {
            (address as *const u64).read()
        }
    }
}

/// Starts to bring what a later round reads into the cache. With one read at a time, a
/// multiprocessor's threads could not keep memory busy.
///
/// # Safety
/// `address` must be readable.
#[inline(always)]
pub unsafe fn prefetch(address: u64) {
    // SAFETY: by the contract.
    unsafe { asm!("prefetch.global.L2 [{}];", in(reg64) address, options(nomem, nostack)) };
}

/// Lowers the `u64` at `error_index` to the least `position` in the warp. That is in the host's
/// memory, where each such operation takes a microsecond. If the address is 0, a position ends the kernel.
///
/// # Safety
/// The whole warp must call this together, and the address must be writable if any has a position.
#[inline(always)]
pub unsafe fn report(error_index: u64, position: Option<u64>) {
    // SAFETY: by the contract.
    unsafe {
        if warp::ballot(position.is_some()) == 0 {
            return;
        }
        if error_index == 0 {
            core::arch::nvptx::trap();
        }
        let lower = |own: &mut u64, other: &u64| *own = *other.min(own);
        let least = warp::combine(position.unwrap_or(u64::MAX), WARP.ilog2(), lower);
        if thread().is_multiple_of(WARP) {
            asm!("red.min.u64 [{}], {};", in(reg64) error_index, in(reg64) least, options(nostack));
        }
    }
}

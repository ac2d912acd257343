//! What runs only on a GPU.
#![allow(improper_ctypes_definitions, reason = "both sides are Rust, and every type is repr(C)")]

mod backlog;
mod entry;
mod formula;
mod generate;
mod half;
mod items;
mod key;
mod memory;
mod normal;
mod numpy;
mod pack;
mod reduce;
mod sampler;
mod sorting;
mod tally;
mod vary;
mod warp;
mod wide;

use core::arch::nvptx;

pub use wide::mul_add;

/// This thread's number in the grid.
#[inline(always)]
fn thread() -> u32 {
    // SAFETY: reading these registers has no precondition.
    unsafe { nvptx::_block_idx_x() * nvptx::_block_dim_x() + nvptx::_thread_idx_x() }
}

/// The threads in the grid.
#[inline(always)]
fn threads() -> u32 {
    // SAFETY: reading these registers has no precondition.
    unsafe { nvptx::_grid_dim_x() * nvptx::_block_dim_x() }
}

/// Calls `body` for this thread's share of `count` positions.
#[inline(always)]
fn for_each_position(count: u64, mut body: impl FnMut(u64)) {
    let mut position = u64::from(thread());
    while position < count {
        body(position);
        position += u64::from(threads());
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: a trap ends the launch, and the host sees an error.
    unsafe { nvptx::trap() }
}

//! The kernel. `cargo xtask ptx` builds it into `kernel.ptx`.

use core::arch::nvptx;

use crate::Tally;

/// Each thread adds its share of the pairs from `start` to `end` to its own tally.
///
/// # Safety
/// `tallies` must hold one for each thread.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn add_pairs(start: u64, end: u64, tallies: *mut Tally) {
    // SAFETY: reading these registers has no precondition.
    let (thread, threads) = unsafe {
        let block = nvptx::_block_dim_x();
        (nvptx::_block_idx_x() * block + nvptx::_thread_idx_x(), nvptx::_grid_dim_x() * block)
    };
    let share = (end - start).div_ceil(threads.into());
    let first = start + share * u64::from(thread);
    // SAFETY: by the contract, this tally exists and is this thread's alone.
    let own = unsafe { &mut *tallies.add(thread as usize) };
    // A local copy is laid out so that neighbouring threads share cache lines.
    let mut tally = *own;
    tally.add_pairs(first..end.min(first + share), core::f64::math::sqrt);
    *own = tally;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: a trap ends the launch, and the host sees an error.
    unsafe { nvptx::trap() }
}

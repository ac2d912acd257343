//! A thread for each particle.
#![allow(improper_ctypes_definitions, reason = "both sides are Rust, and a key is repr(C)")]

use core::arch::nvptx;

use parlcg_core::Key;

use crate::Position;

macro_rules! kernels {
    ($($name:ident: $float:ty),+) => {$(
        /// Without `ids`, a particle's id is its place.
        ///
        /// # Safety
        /// `positions`, and `ids` unless it is null, must hold one for each thread.
        #[unsafe(no_mangle)]
        unsafe extern "ptx-kernel" fn $name(now: Key, ids: *const u64, positions: *mut Position<$float>) {
            // SAFETY: by the contract, this thread has a particle of its own.
            unsafe {
                let at = (nvptx::_block_idx_x() * nvptx::_block_dim_x() + nvptx::_thread_idx_x()) as usize;
                let id = if ids.is_null() { at as u64 } else { *ids.add(at) };
                *positions.add(at) = (*positions.add(at)).kicked(now.item(id));
            }
        }
    )+};
}
kernels!(kick_f32: f32, kick_f64: f64);

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: a trap ends the launch, and the host sees an error.
    unsafe { nvptx::trap() }
}

//! The thread's floating-point mode. The values need the default one, which rounds to nearest, keeps
//! subnormal numbers and traps on nothing. C and Fortran programs often choose another.

use register::{CONTROL, DEFAULT, read, write};

/// Runs `body`, which must not unwind, in the default mode.
#[inline(always)]
pub fn with_default_float_mode<R>(body: impl FnOnce() -> R) -> R {
    let callers = read();
    if callers & CONTROL == DEFAULT { body() } else { switched(callers, body) }
}

/// Whether the thread rounds as the default mode does. Any other way, these two sums are equal.
#[inline(always)]
pub fn rounds_to_nearest() -> bool {
    static AROUND_HALF: [f64; 2] = [0.25 * f64::EPSILON, 0.75 * f64::EPSILON];
    // SAFETY: these are references. The reads are volatile so that the sums are made as this runs.
    let [below_half, above_half] =
        AROUND_HALF.each_ref().map(|it| unsafe { std::ptr::read_volatile(it) });
    1.0 + below_half < 1.0 + above_half
}

#[cold]
fn switched<R>(callers: u64, body: impl FnOnce() -> R) -> R {
    write(DEFAULT);
    // Hidden from the compiler, which would otherwise be free to move arithmetic past a `write`.
    let result = std::hint::black_box(std::hint::black_box(body)());
    write(callers);
    result
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    /// MXCSR's low six bits only record what has happened.
    pub const CONTROL: u64 = 0xFFC0;
    pub const DEFAULT: u64 = 0x1F80;

    #[inline(always)]
    pub fn read() -> u64 {
        let mut mode = 0u32;
        // SAFETY: this only writes the four bytes of `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode.into()
    }

    pub fn write(mode: u64) {
        // SAFETY: the mode is the one that Rust assumes, or the caller's own as we return to it.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(mode as u32), options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub const CONTROL: u64 = u64::MAX;
    pub const DEFAULT: u64 = 0;

    #[inline(always)]
    pub fn read() -> u64 {
        let mode;
        // SAFETY: any program may read FPCR.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nomem, nostack, preserves_flags)) };
        mode
    }

    pub fn write(mode: u64) {
        // SAFETY: the mode is the one that Rust assumes, or the caller's own as we return to it.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub const CONTROL: u64 = 0;
    pub const DEFAULT: u64 = 0;

    pub fn read() -> u64 {
        DEFAULT
    }

    pub fn write(_: u64) {}
}

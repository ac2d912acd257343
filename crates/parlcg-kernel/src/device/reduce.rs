//! The entry points that reduce values in device memory to one result a warp.

use parlcg_core::internal::{Extremes, Frame};
use parlcg_core::{Checksum, Merge, Value};

use super::{thread, threads, warp};
use crate::{Reduction, WARP};

/// This thread's values: every `threads()`-th, from its own number on.
struct Share<T> {
    next: *const T,
    count: u32,
}

impl<T> Share<T> {
    #[inline(always)]
    fn of(reduction: &Reduction) -> Self {
        let count = reduction.count.saturating_sub(thread()).div_ceil(threads().max(1));
        Self { next: (reduction.values as *const T).wrapping_add(thread() as usize), count }
    }

    /// # Safety
    /// Call this at most `count` times.
    #[inline(always)]
    unsafe fn read(&mut self) -> T {
        // SAFETY: the first `count` reads are within the values.
        let value = unsafe { self.next.read() };
        self.next = self.next.wrapping_add(threads() as usize);
        value
    }
}

/// # Safety
/// The whole warp must call this together, and `P` must have no padding.
#[inline(always)]
unsafe fn finish<P: Merge + Copy>(reduction: &Reduction, partial: P) {
    // SAFETY: by the contract, and because the host has made room for every warp's result.
    unsafe {
        let merged = warp::combine(partial, WARP.ilog2(), P::merge);
        if thread().is_multiple_of(WARP) {
            (reduction.partials as *mut P).add((thread() / WARP) as usize).write(merged);
        }
    }
}

#[inline(always)]
unsafe fn checksum<T: Value>(reduction: Reduction, [first, stride]: [u128; 2]) {
    let (mut share, mut sum) = (Share::<T>::of(&reduction), Checksum::default());
    let mut index = first.wrapping_add(stride.wrapping_mul(thread().into()));
    // SAFETY: the loop makes `count` reads, and every thread finishes.
    unsafe {
        for _ in 0..share.count {
            sum.merge(&Checksum::of_value(index, share.read()));
            index = index.wrapping_add(stride.wrapping_mul(threads().into()));
        }
        finish(&reduction, sum);
    }
}

#[inline(always)]
unsafe fn extremes<T: Value>(reduction: Reduction, mut extremes: Extremes<T>) {
    let mut share = Share::<T>::of(&reduction);
    // SAFETY: the loop makes `count` reads, and every thread finishes.
    unsafe {
        for _ in 0..share.count {
            extremes.add(share.read());
        }
        finish(&reduction, extremes);
    }
}

#[inline(always)]
unsafe fn moments<T: Value>(reduction: Reduction, frame: Frame<T>) {
    let mut share = Share::<T>::of(&reduction);
    // SAFETY: `moments` makes `count` reads, and every thread finishes.
    unsafe { finish(&reduction, frame.moments(share.count, || share.read())) }
}

/// Exports `$body::<$value>` as the kernel `{body}_{value}`.
macro_rules! kernel {
    ($body:ident, $value:ty, $argument:ty) => {
        const _: () = {
            #[unsafe(export_name = concat!(stringify!($body), "_", stringify!($value)))]
            unsafe extern "ptx-kernel" fn entry(reduction: Reduction, argument: $argument) {
                // SAFETY: the host vouches for the addresses, and launches whole warps.
                unsafe { $body::<$value>(reduction, argument) }
            }
        };
    };
}

macro_rules! kernels {
    ($($value:ty),+) => {$(
        kernel!(checksum, $value, [u128; 2]);
        kernel!(extremes, $value, Extremes<$value>);
        kernel!(moments, $value, Frame<$value>);
    )+};
}
kernels!(u32, u64, u128, i32, i64, f32, f64);

//! The entry points that reduce values in device memory to a few partial results.

use core::arch::nvptx;
use core::mem::MaybeUninit;

use parlcg_core::internal::{Extremes, Frame};
use parlcg_core::{Checksum, Merge, Sum, Value};

use super::memory::shared;
use super::{thread, threads, warp};
use crate::{Reduction, WARP, add_share};

/// This thread's values: every `threads()`-th, from its own number on.
struct OwnValues<T> {
    next: *const T,
    count: u32,
}

impl<T> OwnValues<T> {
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
    let (mut share, mut sum) = (OwnValues::<T>::of(&reduction), Checksum::default());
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
    let mut share = OwnValues::<T>::of(&reduction);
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
    let mut share = OwnValues::<T>::of(&reduction);
    // SAFETY: `moments` makes `count` reads, and every thread finishes.
    unsafe { finish(&reduction, frame.moments(share.count, || share.read())) }
}

/// The launch must have shared memory for a sum for each warp.
#[inline(always)]
unsafe fn total<T: Value>(reduction: Reduction) {
    // A whole sum would not fit in the registers, so it goes by fields. Its two counts are too small
    // to carry, and so add as one.
    const FIELDS: u32 = (size_of::<Sum>() / size_of::<i128>()) as u32;
    let (mut share, lane) = (OwnValues::<T>::of(&reduction), thread() % WARP);
    let add = |own: &mut i128, other: &i128| *own = own.wrapping_add(*other);
    let field = |sum: *mut Sum, at: u32| sum.cast::<i128>().wrapping_add(at as usize);
    // SAFETY: zeros are the empty sum, `add_share` makes `count` reads, every thread merges, and the
    // host has made room for every block's result.
    unsafe {
        // Few threads spill. To clear and merge a sum for each would take longer than most launches.
        let (mut memory, mut has_spilled) = (MaybeUninit::<Sum>::uninit(), false);
        let spilled = memory.as_mut_ptr();
        let mut spill = |term| {
            if !core::mem::replace(&mut has_spilled, true) {
                (0..FIELDS).for_each(|at| field(spilled, at).write_volatile(0));
            }
            *spilled += term;
        };
        let mut total = add_share(share.count, || share.read(), &mut spill);
        for bit in 0..WARP.ilog2() {
            let other = warp::exchange(total, bit);
            if lane.is_multiple_of(2 << bit) {
                other.finish(&mut |term| total.add([term], &mut spill));
            }
        }

        let in_block = nvptx::_thread_idx_x();
        let (of_warp, any_spilled) =
            (shared::<Sum>().add((in_block / WARP) as usize), warp::ballot(has_spilled) != 0);
        for at in 0..FIELDS {
            let own = if has_spilled { field(spilled, at).read() } else { 0 };
            let all = if any_spilled { warp::combine(own, WARP.ilog2(), add) } else { 0 };
            if lane == 0 {
                field(of_warp, at).write(all);
            }
        }
        if lane == 0 {
            total.finish(&mut |term| *of_warp += term);
        }
        nvptx::_syncthreads();
        if in_block < FIELDS {
            let of_block = (reduction.partials as *mut Sum).add(nvptx::_block_idx_x() as usize);
            let mut all = 0;
            for warp in 0..nvptx::_block_dim_x() / WARP {
                add(&mut all, &field(shared::<Sum>().add(warp as usize), in_block).read());
            }
            field(of_block, in_block).write(all);
        }
    }
}

/// Exports `$body::<$value>` as the kernel `{body}_{value}`.
macro_rules! kernel {
    ($body:ident, $value:ty $(, $argument:ident: $type:ty)?) => {
        const _: () = {
            #[unsafe(export_name = concat!(stringify!($body), "_", stringify!($value)))]
            unsafe extern "ptx-kernel" fn entry(reduction: Reduction $(, $argument: $type)?) {
                // SAFETY: the host vouches for the addresses, and launches whole warps.
                unsafe { $body::<$value>(reduction $(, $argument)?) }
            }
        };
    };
}

macro_rules! kernels {
    ($($value:ty),+) => {$(
        kernel!(checksum, $value, indices: [u128; 2]);
        kernel!(extremes, $value, start: Extremes<$value>);
        kernel!(moments, $value, frame: Frame<$value>);
        kernel!(total, $value);
    )+};
}
kernels!(u32, u64, u128, i32, i64, f32, f64);

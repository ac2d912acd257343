//! The entry points that generate: one of each for every family and pair of widths.

use parlcg_core::internal::{
    Binary64, Binary128, Family, Modular32, Modular64, Mrg, Real, StepJumps, Word,
};

use super::backlog::Backlog;
use super::entry::{DeviceMemory, kernel, ladder, sampler};
use super::{thread, warp};
use crate::{Constants, Fill, FillLadder, Gather, Origin, Sampling, Sink, Sums, ThreadLadder};

/// [`sampler`], after making the code path of `origin` constant.
#[inline(always)]
unsafe fn prepare<F: Family, W: Word, B: Word>(
    sampling: Sampling,
    origin: &mut Origin<F, W>,
) -> impl Fn(W) -> B + use<F, W, B> {
    origin.obey(&Constants::in_ptx());
    // SAFETY: the contract is the same.
    unsafe { sampler(sampling) }
}

#[inline(always)]
unsafe fn fill<F: Family, W: Word, B: Word>(
    sampling: Sampling,
    _: FillLadder<F>,
    mut fill: Fill<F, W, B>,
    values: *mut B,
) {
    // SAFETY: this is the start of the kernel.
    let (sample, ladder) = unsafe { (prepare(sampling, &mut fill.origin), ladder()) };
    fill.run(ladder, thread(), sample, &mut DeviceMemory(values));
}

#[inline(always)]
unsafe fn skip<F: Family, W: Word, B: Word>(
    sampling: Sampling,
    mut fill: Fill<F, W, B>,
    table: *const StepJumps,
    values: *mut B,
) {
    // SAFETY: this is the start of the kernel, and the host passes the table.
    let (sample, table) = unsafe { (prepare(sampling, &mut fill.origin), &*table) };
    fill.run_by_table(table, thread(), sample, &mut DeviceMemory(values));
}

/// Fills `count` values through a [`Backlog`]. `words` must go on to the end of the last warp.
#[inline(always)]
unsafe fn defer<F: Family, B: Word>(
    sampling: Sampling,
    _: FillLadder<F>,
    mut words: Fill<F, u64, u128>,
    count: u64,
    values: *mut B,
) {
    words.origin.obey(&Constants::in_ptx());
    // SAFETY: this is the start of the kernel, and the threads of a warp have equally many words.
    let (mut backlog, ladder) = unsafe { (Backlog::new(&sampling, values, count), ladder()) };
    words.run(ladder, thread(), u128::from, &mut backlog);
    backlog.work_off(1);
}

#[inline(always)]
unsafe fn gather<F: Family, W: Word, B: Word>(
    sampling: Sampling,
    _: ThreadLadder<F>,
    mut gather: Gather<F, W>,
    identities: *const u64,
    values: *mut B,
) {
    // SAFETY: this is the start of the kernel.
    let (sample, ladder) = unsafe { (prepare(sampling, &mut gather.origin), ladder()) };
    // SAFETY: the host passes a list with as many entries as `gather` has.
    let identity = |entry| unsafe { identities.add(entry as usize).read() };
    gather.run(ladder, thread(), sample, identity, |at, it| DeviceMemory(values).store(at, it));
}

/// Writes each sum of `T` once: rounded to `rounded`, or if that is null in quanta to `exact`.
#[inline(always)]
unsafe fn sums<F: Family, W: Word, T: Real>(
    sampling: Sampling,
    _: ThreadLadder<F>,
    mut sums: Sums<F, W>,
    rounded: *mut f64,
    exact: *mut i128,
) {
    // SAFETY: this is the start of the kernel.
    let (sample, ladder) = unsafe { (prepare(sampling, &mut sums.origin), ladder()) };
    let leads_team = thread().trailing_zeros() >= sums.team_bits;
    sums.run::<T>(ladder, thread(), &Constants::in_ptx(), sample, |sum, share| {
        // SAFETY: a warp's threads get here together, and the output has room for every sum.
        unsafe {
            let quanta = warp::combine(share, sums.team_bits, |own, other| *own += other);
            if leads_team && sum < sums.count {
                if rounded.is_null() {
                    exact.add(sum as usize).write(quanta);
                } else {
                    rounded.add(sum as usize).write(sums.window.round(quanta));
                }
            }
        }
    });
}

macro_rules! fills_and_gathers {
    ($F:ty, $family:ident: $($W:ident => $B:ident),+) => {$(
        kernel!(fill::<$F, $W, $B>(ladder: FillLadder<$F>, job: Fill<$F, $W, $B>, values: *mut $B)
            as $family $W $B);
        kernel!(gather::<$F, $W, $B>(
            ladder: ThreadLadder<$F>, job: Gather<$F, $W>, identities: *const u64, values: *mut $B
        ) as $family $W $B);
    )+};
}

macro_rules! sums {
    ($F:ty, $family:ident: $($W:ident => $T:ident as $B:ident),+) => {$(
        kernel!(sums::<$F, $W, $T>(
            ladder: ThreadLadder<$F>, job: Sums<$F, $W>, rounded: *mut f64, exact: *mut i128
        ) as $family $W $B);
    )+};
}

macro_rules! defers {
    ($F:ty, $family:ident: $($B:ident),+) => {$(
        kernel!(defer::<$F, $B>(
            ladder: FillLadder<$F>, words: Fill<$F, u64, u128>, count: u64, values: *mut $B
        ) as $family u64 $B);
    )+};
}

macro_rules! families {
    ($($family:ty, $name:ident;)+) => {$(
        fills_and_gathers!($family, $name: u32 => u32, u64 => u32, u64 => u64, u128 => u64);
        sums!($family, $name: u32 => f32 as u32, u64 => f32 as u32, u64 => f64 as u64);
        defers!($family, $name: u32, u64);
    )+};
}

families! {
    Binary64, binary64;
    Binary128, binary128;
    Modular32, modular32;
    Modular64, modular64;
    Mrg, mrg;
}
fills_and_gathers!(Binary128, binary128: u128 => u128);

/// Exports the fill that takes a table, for the one family whose ladder is large.
macro_rules! skips {
    ($($W:ident => $B:ident),+) => {$(
        kernel!(skip::<Binary128, $W, $B>(
            job: Fill<Binary128, $W, $B>, table: *const StepJumps, values: *mut $B
        ) as binary128 $W $B);
    )+};
}
skips!(u32 => u32, u64 => u32, u64 => u64, u128 => u64, u128 => u128);

//! The entry points that generate: one of each for every family and pair of widths.

use core::arch::asm;

use parlcg_core::internal::{Binary64, Binary128, Family, Modular32, Modular64, Mrg, Real, Word};

use super::sampler::gap;
use super::{normal, thread, warp};
use crate::{Constants, Destination, Fill, Gather, Origin, Sampling, Sums, ThreadLadder};

/// Makes the code path constant, stages the table, and gives the way from a word to a value.
///
/// # Safety
/// Every thread must start here.
#[inline(always)]
unsafe fn prepare<F: Family, W: Word, B: Word>(
    sampling: Sampling,
    origin: &mut Origin<F, W>,
) -> impl Fn(W) -> B + use<F, W, B> {
    let constants = Constants::in_ptx();
    origin.obey(&constants);
    // SAFETY: by the contract, and because the host gives the launch its shared memory.
    let staged = unsafe { normal::stage(&sampling.normal, constants.staging) };
    // SAFETY: every kernel takes `sampling` first, and the host pastes in its sampler.
    move |word| unsafe { gap(staged, word) }
}

/// The kernel's second parameter. Indexing that directly would first copy it to each thread's local
/// memory.
///
/// # Safety
/// It must be a ladder of this family.
#[inline(always)]
unsafe fn ladder<'a, F: Family>() -> &'a ThreadLadder<F> {
    let ladder: *const ThreadLadder<F>;
    // SAFETY: by the contract.
    unsafe {
        asm!("cvta.param.u64 {}, parameter_1;", out(reg64) ladder, options(pure, nomem, nostack));
        &*ladder
    }
}

/// Device memory with room for all the values of the launch.
struct DeviceMemory<W>(*mut W);

/// Makes a group one store.
#[repr(C, align(16))]
struct WholeGroup<T>(T);

impl<W: Word> Destination<W> for DeviceMemory<W> {
    #[inline(always)]
    fn store_group(&mut self, position: u64, group: W::Group) {
        // SAFETY: the position is in range, and the host aligns any launch that has a whole group.
        unsafe {
            self.0.add(position as usize).cast::<WholeGroup<W::Group>>().write(WholeGroup(group))
        }
    }

    #[inline(always)]
    fn store(&mut self, position: u64, value: W) {
        // SAFETY: the position is in range.
        unsafe { self.0.add(position as usize).write(value) }
    }
}

#[inline(always)]
unsafe fn fill<F: Family, W: Word, B: Word>(
    sampling: Sampling,
    _: ThreadLadder<F>,
    mut fill: Fill<F, W, B>,
    values: *mut B,
) {
    // SAFETY: this is the start of the kernel.
    let (sample, ladder) = unsafe { (prepare(sampling, &mut fill.origin), ladder()) };
    fill.run(ladder, thread(), sample, &mut DeviceMemory(values));
}

#[inline(always)]
unsafe fn short<F: Family, W: Word, B: Word>(
    sampling: Sampling,
    mut fill: Fill<F, W, B>,
    values: *mut B,
) {
    // SAFETY: this is the start of the kernel.
    let sample = unsafe { prepare(sampling, &mut fill.origin) };
    fill.run_short(thread(), sample, &mut DeviceMemory(values));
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

/// Exports `$body` as a kernel with a name such as `fill_mrg_u64_u32`.
macro_rules! kernel {
    ($body:ident::<$($generic:ty),+>($($argument:ident: $type:ty),+) as $($part:tt)+) => {
        const _: () = {
            #[unsafe(export_name = concat!(stringify!($body) $(, "_", stringify!($part))+))]
            unsafe extern "ptx-kernel" fn entry(sampling: Sampling, $($argument: $type),+) {
                // SAFETY: the host vouches for the arguments.
                unsafe { $body::<$($generic),+>(sampling, $($argument),+) }
            }
        };
    };
}

macro_rules! fills_and_gathers {
    ($F:ty, $family:ident: $($W:ident => $B:ident),+) => {$(
        kernel!(fill::<$F, $W, $B>(ladder: ThreadLadder<$F>, job: Fill<$F, $W, $B>, values: *mut $B)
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

macro_rules! families {
    ($($family:ty, $name:ident;)+) => {$(
        fills_and_gathers!($family, $name: u32 => u32, u64 => u32, u64 => u64, u128 => u64);
        sums!($family, $name: u32 => f32 as u32, u64 => f32 as u32, u64 => f64 as u64);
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

/// Exports `short` for the one family whose ladder is large and whose squaring is quick.
macro_rules! short_fills {
    ($($W:ident => $B:ident),+) => {$(
        kernel!(short::<Binary128, $W, $B>(job: Fill<Binary128, $W, $B>, values: *mut $B)
            as binary128 $W $B);
    )+};
}
short_fills!(u32 => u32, u64 => u32, u64 => u64, u128 => u64, u128 => u128);

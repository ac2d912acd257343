//! The entry points that generate: one of each for every family and shape.

use core::arch::asm;

use parlcg_core::internal::{
    Below32, Below64, Binary64, Binary128, Family, Modular32, Modular64, Mrg, Real, Scaled, Shape,
    Whole128, Word,
};

use super::table::DevicePieces;
use super::{thread, warp};
use crate::{Fill, Gather, Output, Source, Staging, Sums, Table, ThreadLadder};

/// `tag` itself. Before it loads a kernel, the host replaces the comment by the tag's value and a
/// new comment sign, so that the driver compiles only the code path in use.
#[inline(always)]
fn constant<const SLOT: u32>(tag: u32) -> u32 {
    let constant;
    // SAFETY: this copies a register.
    unsafe {
        asm!(
            "mov.u32 {}, /*choice {}*/ {};",
            out(reg32) constant, const SLOT, in(reg32) tag,
            options(pure, nomem, nostack),
        );
    }
    constant
}

/// Makes the choices of code path constant, and stages the table.
#[inline(always)]
unsafe fn prepare<F: Family, S: Shape>(source: &mut Source<F, S>, table: Table) -> DevicePieces {
    let [a, b, c, d] = source.choices();
    source.set_choices([constant::<0>(a), constant::<1>(b), constant::<2>(c), constant::<3>(d)]);
    let staging = match constant::<4>(table.staging as u32) {
        tag if tag == Staging::Likeliest as u32 => Staging::Likeliest,
        tag if tag == Staging::Everything as u32 => Staging::Everything,
        _ => Staging::Nothing,
    };
    let piece_bytes = match S::Word::BITS {
        32 => size_of::<<f32 as Real>::Piece>(),
        _ => size_of::<<f64 as Real>::Piece>(),
    };
    // SAFETY: every thread starts here, and the host passes the table for this width.
    unsafe { DevicePieces::stage(Table { staging, ..table }, piece_bytes as u32) }
}

/// Device memory with room for all the values of the launch.
struct Memory<W>(*mut W);

/// Makes a group one store.
#[repr(C, align(16))]
struct Aligned<T>(T);

impl<W: Word> Output<W> for Memory<W> {
    #[inline(always)]
    fn store_group(&mut self, position: u64, group: W::Group) {
        // SAFETY: the position is in range, and the host aligns any launch that has a whole group.
        unsafe { self.0.add(position as usize).cast::<Aligned<W::Group>>().write(Aligned(group)) }
    }

    #[inline(always)]
    fn store(&mut self, position: u64, value: W) {
        // SAFETY: the position is in range.
        unsafe { self.0.add(position as usize).write(value) }
    }
}

#[inline(always)]
unsafe fn fill<F: Family, S: Shape>(
    ladder: &ThreadLadder<F>,
    mut fill: Fill<F, S>,
    table: Table,
    values: *mut S::Bits,
) {
    // SAFETY: this is the start of the kernel.
    let pieces = unsafe { prepare(&mut fill.source, table) };
    fill.run(ladder, thread(), &pieces, &mut Memory(values));
}

#[inline(always)]
unsafe fn short<F: Family, S: Shape>(mut fill: Fill<F, S>, table: Table, values: *mut S::Bits) {
    // SAFETY: this is the start of the kernel.
    let pieces = unsafe { prepare(&mut fill.source, table) };
    fill.run_short(thread(), &pieces, &mut Memory(values));
}

#[inline(always)]
unsafe fn gather<F: Family, S: Shape>(
    ladder: &ThreadLadder<F>,
    mut gather: Gather<F, S>,
    table: Table,
    identities: *const u64,
    values: *mut S::Bits,
) {
    // SAFETY: this is the start of the kernel.
    let pieces = unsafe { prepare(&mut gather.source, table) };
    // SAFETY: the host passes a list with as many entries as `gather` has.
    let identity = |entry| unsafe { identities.add(entry as usize).read() };
    gather.run(ladder, thread(), &pieces, identity, |at, value| Memory(values).store(at, value));
}

/// Writes each sum once: rounded to `rounded`, or if that is null in quanta to `exact`.
#[inline(always)]
unsafe fn sums<F: Family, T: Real>(
    ladder: &ThreadLadder<F>,
    mut sums: Sums<F, T>,
    table: Table,
    rounded: *mut f64,
    exact: *mut i128,
) {
    // SAFETY: this is the start of the kernel.
    let pieces = unsafe { prepare(&mut sums.source, table) };
    let leads_team = thread().trailing_zeros() >= sums.team_bits;
    sums.run(ladder, thread(), &pieces, |sum, share| {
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

/// Exports `$body` as the kernel `{body}_{family}_{shape}`, whose first argument is a ladder.
macro_rules! kernel {
    ($body:ident, $name:expr, $family:ty, $($argument:ident: $type:ty),+) => {
        const _: () = {
            #[unsafe(export_name = concat!(stringify!($body), $name))]
            unsafe extern "ptx-kernel" fn entry(_: ThreadLadder<$family>, $($argument: $type),+) {
                // SAFETY: the pointer is to the ladder above. Indexing that directly would first
                // copy it to each thread's local memory. The host vouches for the arguments.
                unsafe {
                    let ladder: *const ThreadLadder<$family>;
                    asm!(
                        concat!("cvta.param.u64 {}, ", stringify!($body), $name, "_param_0;"),
                        out(reg64) ladder,
                        options(pure, nomem, nostack),
                    );
                    $body(&*ladder, $($argument),+)
                }
            }
        };
    };
}

macro_rules! kernels_of_shape {
    ($family:ty, $shape:ty, $name:expr) => {
        kernel!(fill, $name, $family,
            job: Fill<$family, $shape>, table: Table, values: *mut <$shape as Shape>::Bits);
        kernel!(gather, $name, $family,
            job: Gather<$family, $shape>, table: Table, identities: *const u64,
            values: *mut <$shape as Shape>::Bits);
    };
    ($family:ty, $shape:ty, $name:expr, $float:ty) => {
        kernels_of_shape!($family, $shape, $name);
        kernel!(sums, $name, $family,
            job: Sums<$family, $float>, table: Table, rounded: *mut f64, exact: *mut i128);
    };
}

macro_rules! kernels_of_family {
    ($($family:ty, $name:literal;)+) => {$(
        kernels_of_shape!($family, Scaled<f32>, concat!("_", $name, "_scaled32"), f32);
        kernels_of_shape!($family, Scaled<f64>, concat!("_", $name, "_scaled64"), f64);
        kernels_of_shape!($family, Below32, concat!("_", $name, "_below32"));
        kernels_of_shape!($family, Below64, concat!("_", $name, "_below64"));
    )+};
}

kernels_of_family! {
    Binary64, "binary64";
    Binary128, "binary128";
    Modular32, "modular32";
    Modular64, "modular64";
    Mrg, "mrg";
}
kernels_of_shape!(Binary128, Whole128, "_binary128_whole128");

/// Exports `short` for the one family whose ladder is large and whose squaring is quick.
macro_rules! short_kernels {
    ($($shape:ty, $name:literal;)+) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("short_binary128_", $name))]
            unsafe extern "ptx-kernel" fn entry(
                job: Fill<Binary128, $shape>,
                table: Table,
                values: *mut <$shape as Shape>::Bits,
            ) {
                // SAFETY: the host vouches for the arguments.
                unsafe { short(job, table, values) }
            }
        };
    )+};
}

short_kernels! {
    Scaled<f32>, "scaled32";
    Scaled<f64>, "scaled64";
    Below32, "below32";
    Below64, "below64";
    Whole128, "whole128";
}

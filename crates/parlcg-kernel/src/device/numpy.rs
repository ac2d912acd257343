//! The entry points that make NumPy's values.

use core::arch::nvptx;

use parlcg_core::internal::Binary128;
use parlcg_core::internal::numpy::{
    ExponentialZiggurat, Lemire, NormalZiggurat, Rejection, ScaledFraction, SingleFraction,
    Ziggurats,
};

use super::entry::ladder;
use super::memory::shared;
use super::thread;
use crate::numpy::{Batch, Summary, Worksheet, join_strip};
use crate::{Constants, ThreadLadder, WARP};

/// Copies the tables to shared memory, which serves a warp's scattered reads faster than the cache.
///
/// # Safety
/// The whole block must call this together, and the launch must have the shared memory.
#[inline(always)]
unsafe fn stage<'a, R: Rejection>(tables: *const Ziggurats) -> &'a Ziggurats {
    // SAFETY: by the contract, and because the copy is whole before any thread passes the barrier.
    unsafe {
        // Only the ziggurats read on, and only they have tables.
        if !R::READS_ON {
            return &*tables;
        }
        let staged = shared::<u64>();
        let mut slot = nvptx::_thread_idx_x() as usize;
        while slot < size_of::<Ziggurats>() / size_of::<u64>() {
            staged.add(slot).write(tables.cast::<u64>().add(slot).read());
            slot += nvptx::_block_dim_x() as usize;
        }
        nvptx::_syncthreads();
        &*staged.cast()
    }
}

#[inline(always)]
unsafe fn mark<R: Rejection>(
    mut batch: Batch<R>,
    tables: *const Ziggurats,
    worksheet: *mut Worksheet,
) {
    batch.origin.obey(&Constants::in_ptx());
    // SAFETY: this is the start of the kernel, and each thread writes only its own tile's entries.
    unsafe {
        let mark = |row, marks| (*worksheet).marks[row as usize] = marks;
        if let Some(tile) = batch.mark_tile((stage::<R>(tables), ladder()), thread(), mark) {
            (*worksheet).tiles[thread() as usize] = tile;
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn join_numpy_tiles(
    tiles: u32,
    worksheet: *const Worksheet,
    summary: *mut Summary,
) {
    // SAFETY: no thread writes the tiles, and each writes only its own strip.
    unsafe {
        if let Some(strip) = join_strip(thread(), tiles, |tile| (*worksheet).tiles[tile as usize]) {
            (*summary).strips[thread() as usize] = strip;
        }
    }
}

#[inline(always)]
unsafe fn write<R: Rejection>(
    mut batch: Batch<R>,
    tables: *const Ziggurats,
    worksheet: *const Worksheet,
    summary: *const Summary,
    values: *mut R::Bits,
) {
    batch.origin.obey(&Constants::in_ptx());
    // SAFETY: this is the start of the kernel. The host has placed every warp's strip in `values`.
    unsafe {
        let (worksheet, strip) = (&*worksheet, (thread() / WARP) as usize);
        batch.write_strip(
            (stage::<R>(tables), ladder()),
            (thread(), [(*summary).places[strip], (*summary).places[strip + 1]]),
            |row| *worksheet.marks.get_unchecked(row as usize),
            |place, value| values.add(place as usize).write(value),
        );
    }
}

macro_rules! kernels {
    ($($name:ident: $R:ty),+ $(,)?) => {$(
        kernels!(@one mark $name $R, worksheet: *mut Worksheet);
        kernels!(
            @one write $name $R, worksheet: *const Worksheet, summary: *const Summary,
            values: *mut <$R as Rejection>::Bits
        );
    )+};
    (@one $body:ident $name:ident $R:ty, $($argument:ident: $type:ty),+) => {
        const _: () = {
            #[unsafe(export_name = concat!(stringify!($body), "_numpy_", stringify!($name)))]
            unsafe extern "ptx-kernel" fn entry(
                batch: Batch<$R>,
                _: ThreadLadder<Binary128>,
                tables: *const Ziggurats,
                $($argument: $type),+
            ) {
                // SAFETY: the host vouches for the arguments.
                unsafe { $body(batch, tables, $($argument),+) }
            }
        };
    };
}
kernels!(
    normal: NormalZiggurat,
    exponential: ExponentialZiggurat,
    uniform: ScaledFraction,
    random: SingleFraction,
    int32: Lemire<u32, u32>,
    int64from32: Lemire<u32, u64>,
    int64: Lemire<u64, u64>,
);

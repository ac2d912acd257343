//! Launching the kernels that fill, each in the shape that suits its length and the GPU.

use std::ops::Range;

use parlcg_core::internal::{Binary64, Binary128, Family, Profile, Recurrence, STEP_JUMPS, Word};
use parlcg_kernel::{FILL_THREAD_BITS, Fill, Origin, with_widths};

use super::grid::Grid;
use super::launch::{Launcher, Ready, WORTH_STAGING};
use crate::stream::{Span, with_origin};
use crate::{AnyStream, Result};

/// Below this many values, passing a ladder of 128-bit jumps takes longer than it saves.
const WORTH_A_LADDER: u64 = 1 << 17;
/// From this many groups of 16 bytes, a fill is bound by memory and not by its start.
const LONG_FILL: u64 = 1 << 23;
/// The groups that each thread of a tile stores. With more, memory is slower; with fewer, the jumps.
const TILE_ROUNDS: u32 = 16;
const TILE_GROUPS: u64 = (Grid::USUAL_BLOCK * TILE_ROUNDS) as u64;
/// From this many tiles for each multiprocessor, they repay a second launch for what is left over.
const WORTH_TILING: u64 = 64;
/// The bytes a cycle that a multiprocessor makes in tiles, from a state of 128 bits.
const KEPT_UP_WITH_128_BITS: u64 = 14;

/// The kernel that takes a ladder, and the one that takes a table and has only one family.
const BY_LADDER: &str = "fill";
const BY_TABLE: &str = "short";

impl Launcher<'_> {
    /// Compiles every kernel that a fill from `stream` can need.
    pub fn prepare(self, stream: &AnyStream) -> Result<()> {
        for count in [0, WORTH_A_LADDER, WORTH_STAGING] {
            for first in [0, 1] {
                with_origin!(stream, first, it => {
                    self.kernel(job_for(&it, count), stream, &it.in_pairs(), count)
                })?;
            }
        }
        Ok(())
    }

    /// # Safety
    /// The queue must be live, and `address` aligned for the values, with room for them.
    pub unsafe fn fill(self, stream: &AnyStream, span: Span, address: u64) -> Result<()> {
        // Values before the first 16-byte boundary get a launch of their own.
        let size = stream.value_size() as u64;
        let head = span.count.min(address.wrapping_neg() % 16 / size);
        let rest = self.gpu.properties.launches(span.count - head, 1);
        let rest = rest.map(|it| head + it.start..head + it.end);
        for Range { start, end } in (head > 0).then_some(0..head).into_iter().chain(rest) {
            let (first, address) = (span.index(start), address + start * size);
            // SAFETY: this is part of the caller's memory, aligned if it has a whole group.
            with_widths!(stream.profile(), W, B => with_origin!(stream, first, W, it => unsafe {
                self.fill_from::<_, W, B>(stream, it, end - start, address)
            }))?;
        }
        Ok(())
    }

    unsafe fn fill_from<F: Family, W: Word, B: Word>(
        self,
        stream: &AnyStream,
        mut origin: Origin<F, W>,
        mut count: u64,
        mut address: u64,
    ) -> Result<()> {
        let group = Fill::<F, W, B>::GROUP;
        let fewest = WORTH_TILING * TILE_GROUPS * u64::from(self.gpu.properties.multiprocessors);
        while count / group >= fewest && self.suits_tiles(stream.profile(), &origin) {
            // SAFETY: the tiles are the front of the caller's memory.
            let tiled =
                unsafe { self.fill_tiles::<F, W, B>(stream, origin, count / group, address) }?;
            origin.start =
                origin.words.repeat(&origin.words.one_step(), tiled.into(), origin.start);
            (count, address) = (count - tiled, address + tiled * size_of::<B>() as u64);
        }
        if count == 0 {
            return Ok(());
        }
        let job = job_for(&origin, count);
        let Ready { function, sampling, widest, _table } =
            self.kernel(job, stream, &origin.in_pairs(), count)?;
        let grid = self.fill_grid(count / group, stream.profile(), widest);
        // SAFETY: these are the kernels' parameters, and the caller vouches for the memory.
        unsafe {
            if job == BY_TABLE {
                let job = Fill::<F, W, B>::short(origin, count, grid.threads());
                let table = self.gpu.step_jumps.address;
                return function.launch(self.queue, grid, &[&sampling, &job, &table, &address]);
            }
            let (job, ladder) = Fill::<F, W, B>::new(origin, count, grid.threads());
            function.launch(self.queue, grid, &[&sampling, &ladder, &job, &address])
        }
    }

    /// Blocks start in order, so with a short tile each, all stores fall close together, as the
    /// fastest memory needs. But each thread then jumps for few values, so that must be cheap.
    fn suits_tiles<F: Family, W: Word>(self, sampler: &Profile, origin: &Origin<F, W>) -> bool {
        let has_time = self.gpu.properties.bytes_per_cycle <= KEPT_UP_WITH_128_BITS;
        sampler.is_cheap && (F::NAME == Binary64::NAME || has_time && has_table(origin))
    }

    /// Fills as many of `groups` as one launch of whole tiles holds, and returns their values.
    unsafe fn fill_tiles<F: Family, W: Word, B: Word>(
        self,
        stream: &AnyStream,
        origin: Origin<F, W>,
        groups: u64,
        address: u64,
    ) -> Result<u64> {
        let (block_threads, rounds) = (Grid::USUAL_BLOCK, TILE_ROUNDS);
        let threads = (groups / u64::from(rounds)).min(1 << FILL_THREAD_BITS) as u32;
        let grid = Grid { blocks: threads / block_threads, block_threads, shared_bytes: 0 };
        let kernel = if has_table(&origin) { BY_TABLE } else { BY_LADDER };
        let Ready { function, sampling, .. } =
            self.kernel(kernel, stream, &origin.in_pairs(), 0)?;
        let (job, ladder) = Fill::<F, W, B>::in_tiles(origin, block_threads.ilog2(), rounds);
        let table = self.gpu.step_jumps.address;
        // SAFETY: these are the kernels' parameters, and the caller vouches for the memory.
        unsafe {
            match kernel {
                BY_TABLE => function.launch(self.queue, grid, &[&sampling, &job, &table, &address]),
                _ => function.launch(self.queue, grid, &[&sampling, &ladder, &job, &address]),
            }
        }?;
        Ok(u64::from(grid.threads() * rounds) * Fill::<F, W, B>::GROUP)
    }

    fn fill_grid(self, groups: u64, sampler: &Profile, widest: Grid) -> Grid {
        let multiprocessors = self.gpu.properties.multiprocessors;
        if groups >= LONG_FILL || widest.shared_bytes > 0 {
            return self.grid_of_large_blocks(widest.shared_bytes);
        }
        // Each thread pays for a jump, and then for its stores in turn. This balances the two.
        let balanced = groups.min(96 * groups.isqrt());
        // Cheap values keep memory busy with fewer threads.
        let each = if sampler.is_cheap { 256 } else { 512 };
        let threads = balanced.min(each * u64::from(multiprocessors));
        let block_threads = if threads < balanced { Grid::USUAL_BLOCK } else { 128 };
        Grid::widest(block_threads, 0).at_most(threads).evenly_over(multiprocessors)
    }
}

fn has_table<F: Family, W: Word>(Origin { words, start }: &Origin<F, W>) -> bool {
    words.skip(&STEP_JUMPS, 0, *start).is_some()
}

fn job_for<F: Family, W: Word>(origin: &Origin<F, W>, count: u64) -> &'static str {
    let longest = if has_table(origin) { WORTH_STAGING } else { WORTH_A_LADDER };
    if F::NAME == Binary128::NAME && count < longest { BY_TABLE } else { BY_LADDER }
}

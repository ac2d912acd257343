//! Launching the kernels that fill, each in the shape that suits its length and the GPU.

use std::ops::Range;

use parlcg_core::internal::{
    Binary64, Binary128, Family, Profile, Recurrence, STEP_JUMPS, Sampler, Word,
};
use parlcg_core::with_sampler;
use parlcg_kernel::{FILL_THREAD_BITS, Fill, Origin, WARP, with_widths};

use super::launcher::{Launcher, Ready, WORTH_STAGING};
use crate::cuda::driver::Grid;
use crate::stream::{Span, with_origin};
use crate::{AnyStream, Result};

/// Below this many values, passing a ladder of 128-bit jumps takes longer than it saves.
const WORTH_A_LADDER: u64 = 1 << 17;
/// From this many groups of 16 bytes, a fill is bound by memory and not by its start.
const LONG_FILL: u64 = 1 << 23;
/// From this many tiles for each multiprocessor, they repay a second launch for what is left over.
const WORTH_TILING: u64 = 64;
/// From this many values, a warp has enough of them to gain by deferring some.
const WORTH_DEFERRING: u64 = 1 << 20;

/// The kernel that takes a ladder, and the one that takes a table of jumps and has only one family.
const BY_LADDER: &str = "fill";
const BY_JUMPS: &str = "skip";
/// The one that keeps the values whose first attempts fail for later.
pub const DEFERRING: &str = "defer";

impl Launcher<'_> {
    /// Compiles every kernel that a fill from `stream` can need.
    pub fn prepare(self, stream: &AnyStream) -> Result<()> {
        // Every threshold is a power of two, up to that for the longest table of counts.
        for count in (0..=33).map(|bits| 1 << bits) {
            for first in [0, 1] {
                with_origin!(stream, first, it => {
                    let kernel = if defers(stream, count) { DEFERRING } else { kernel_for(&it, count) };
                    self.kernel(kernel, stream, &it.in_pairs(), count)
                })?;
            }
        }
        Ok(())
    }

    /// # Safety
    /// `address` must be aligned for the values, with room for them.
    pub unsafe fn fill(self, stream: &AnyStream, span: Span, address: u64) -> Result<()> {
        // Values before the first 16-byte boundary get a launch of their own.
        let size = stream.value_size() as u64;
        let head = span.count.min(address.wrapping_neg() % 16 / size);
        let rest = self.gpu.properties.launches(span.count - head, 1);
        let rest = rest.map(|it| head + it.start..head + it.end);
        for Range { start, end } in (head > 0).then_some(0..head).into_iter().chain(rest) {
            let (first, address) = (span.index(start), address + start * size);
            // SAFETY: this is part of the caller's memory, aligned if it has a whole group.
            unsafe {
                if defers(stream, end - start) {
                    with_origin!(stream, first, u64, it => self.defer(stream, it, end - start, address))
                } else {
                    with_widths!(stream.profile(), W, B => with_origin!(stream, first, W, it => {
                        self.fill_from::<_, W, B>(stream, it, end - start, address)
                    }))
                }
            }?;
        }
        Ok(())
    }

    unsafe fn defer<F: Family>(
        self,
        stream: &AnyStream,
        origin: Origin<F, u64>,
        count: u64,
        address: u64,
    ) -> Result<()> {
        let Ready { function, sampling, widest, _table } =
            self.kernel(DEFERRING, stream, &origin.in_pairs(), count)?;
        let grid = self.grid_of_large_blocks(widest.shared_bytes);
        let whole_warps = count.next_multiple_of(WARP.into());
        let words = Fill::<F, u64, u128>::new(origin, whole_warps, grid.threads());
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe {
            function.launch(
                self.queue,
                grid,
                &[&sampling, &words.ladder(), &words, &count, &address],
            )
        }
    }

    unsafe fn fill_from<F: Family, W: Word, B: Word>(
        self,
        stream: &AnyStream,
        mut origin: Origin<F, W>,
        mut count: u64,
        mut address: u64,
    ) -> Result<()> {
        let (group, sampler) = (Fill::<F, W, B>::GROUP, stream.profile());
        loop {
            let tiles = self.tiles(count / group, sampler, &origin);
            // A thread of a tile has as few values as one of a short fill.
            let kernel = kernel_for(&origin, if tiles.is_some() { 0 } else { count });
            let Ready { function, sampling, widest, _table } =
                self.kernel(kernel, stream, &origin.in_pairs(), count)?;
            let (grid, job, filled) = match tiles {
                Some((grid, rounds)) => {
                    let job = Fill::<F, W, B>::in_tiles(origin, grid.block_threads.ilog2(), rounds);
                    (grid, job, u64::from(grid.threads() * rounds) * group)
                }
                None => {
                    let grid = self.fill_grid(count / group, sampler, widest);
                    (grid, Fill::new(origin, count, grid.threads()), count)
                }
            };
            let (queue, table) = (self.queue, self.gpu.step_jumps.address);
            // SAFETY: these are the kernels' parameters, and the front of the caller's memory.
            unsafe {
                match kernel {
                    BY_JUMPS => function.launch(queue, grid, &[&sampling, &job, &table, &address]),
                    _ => function.launch(queue, grid, &[&sampling, &job.ladder(), &job, &address]),
                }
            }?;
            if filled == count {
                return Ok(());
            }
            let Origin { words, start } = &mut origin;
            *start = words.repeat(&words.one_step(), filled.into(), *start);
            (count, address) = (count - filled, address + filled * size_of::<B>() as u64);
        }
    }

    /// A launch of whole tiles for the front of `groups`, and the groups that each thread stores.
    ///
    /// Blocks start in order, so with a short tile each, all stores fall close together, as the
    /// fastest memory needs. But each thread then jumps for few values, so that must be cheap.
    fn tiles<F: Family, W: Word>(
        self,
        groups: u64,
        sampler: &Profile,
        origin: &Origin<F, W>,
    ) -> Option<(Grid, u32)> {
        // With more rounds, memory is slower; with fewer, the jumps take too long.
        let rounds = match F::NAME {
            _ if !sampler.is_cheap => return None,
            Binary64::NAME => 16,
            _ if has_jumps(origin) => 32,
            _ => return None,
        };
        let threads = (groups / u64::from(rounds)).min(1 << FILL_THREAD_BITS) as u32;
        let block_threads = Grid::USUAL_BLOCK;
        let grid = Grid { blocks: threads / block_threads, block_threads, shared_bytes: 0 };
        let fewest = WORTH_TILING * u64::from(self.gpu.properties.multiprocessors);
        (u64::from(grid.blocks) >= fewest).then_some((grid, rounds))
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

fn defers(stream: &AnyStream, count: u64) -> bool {
    let recipe = || with_sampler!(stream.sampler(), it => it.recipe());
    count >= WORTH_DEFERRING && recipe().is_some_and(|it| it.often_fails())
}

fn has_jumps<F: Family, W: Word>(Origin { words, start }: &Origin<F, W>) -> bool {
    words.skip(&STEP_JUMPS, 0, *start).is_some()
}

fn kernel_for<F: Family, W: Word>(origin: &Origin<F, W>, count: u64) -> &'static str {
    let longest = if has_jumps(origin) { WORTH_STAGING } else { WORTH_A_LADDER };
    if F::NAME == Binary128::NAME && count < longest { BY_JUMPS } else { BY_LADDER }
}

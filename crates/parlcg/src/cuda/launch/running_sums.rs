//! The running sums of weights in a GPU's memory, with the roundings of a loop that adds them in order.

use std::ops::Range;
use std::slice::from_raw_parts_mut;

use parlcg_core::internal::accumulate;
use parlcg_kernel::SumTile;

use super::launcher::Launcher;
use super::ptx::Variant;
use super::resident::SLOT_BYTES;
use crate::Result;
use crate::cpu::float_mode::with_default_float_mode;
use crate::cuda::driver::{Grid, Pinned, cut};

const TILE: usize = SumTile::LEN as usize;
/// The most terms of a launch.
const MOST_TERMS: usize = 1 << 24;
/// The host adds fewer terms than this sooner than the GPU can run its tiles from guesses.
const WORTH_GUESSING: usize = 1 << 18;
/// The terms that the host fetches and adds where a guess has not settled a tile.
const FETCHED: usize = 32 * TILE;

impl Launcher<'_> {
    /// Replaces `count` terms by their running sums, and waits for the last.
    ///
    /// # Safety
    /// The terms must be at `address`, and `slot` must be a slot's host memory.
    pub(super) unsafe fn running_sums(
        self,
        address: u64,
        count: u64,
        slot: &Pinned,
    ) -> Result<f64> {
        const { assert!(8 * WORTH_GUESSING + MOST_TERMS / TILE * size_of::<SumTile>() <= SLOT_BYTES) };
        cut(count, MOST_TERMS as u64).try_fold(0.0, |total, Range { start, end }| {
            let terms = (address + 8 * start, (end - start) as usize);
            // SAFETY: these are some of the caller's terms.
            with_default_float_mode(|| unsafe { self.sums_from(total, terms, slot) })
        })
    }

    unsafe fn sums_from(
        self,
        mut total: f64,
        (address, count): (u64, usize),
        slot: &Pinned,
    ) -> Result<f64> {
        let function = self.gpu.kernel(Variant::Standalone { job: "sum", value: "tiles" }, 0)?;
        // SAFETY: the slot has room for both, and any bits are numbers.
        let (fetched, tiles): (&mut [u64], &mut [SumTile]) = unsafe {
            (
                from_raw_parts_mut(slot.start.cast(), WORTH_GUESSING),
                from_raw_parts_mut(slot.start.add(8 * WORTH_GUESSING).cast(), count.div_ceil(TILE)),
            )
        };
        let run = |tiles: &mut [SumTile], replaces: bool| {
            let grid = Grid::widest(64, 0).at_most(tiles.len() as u64);
            let (count, replaces, tiles) =
                (count as u32, u32::from(replaces), tiles.as_mut_ptr() as u64);
            // SAFETY: these are the kernel's parameters, and the tiles are borrowed until it has ended.
            unsafe { function.launch(self.queue, grid, &[&count, &replaces, &address, &tiles]) }?;
            self.queue.synchronize()
        };

        let guesses = count >= WORTH_GUESSING;
        if guesses {
            tiles.fill(SumTile::default());
            run(tiles, false)?;
            let mut guess = total;
            for tile in &mut *tiles {
                (tile.start, guess) = (guess, guess + tile.ends[0]);
            }
            run(tiles, false)?;
        }
        let mut next = 0;
        while let Some(tile) = tiles.get_mut(next) {
            if guesses && let Some(end) = tile.end_from(total) {
                (tile.start, total, next) = (total, end, next + 1);
                continue;
            }
            let len = (count - next * TILE).min(if guesses { FETCHED } else { count });
            // SAFETY: these are some of the caller's terms.
            unsafe {
                self.queue.download(address + 8 * (next * TILE) as u64, &mut fetched[..len])
            }?;
            for terms in fetched[..len].chunks_mut(TILE) {
                (tiles[next].start, total, next) = (total, accumulate(terms, 1.0, total), next + 1);
            }
        }
        run(tiles, true).map(|()| total)
    }
}

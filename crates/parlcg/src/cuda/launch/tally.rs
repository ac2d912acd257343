//! Launching the kernels that add to a tally, and read it.

use std::ops::Range;
use std::sync::Arc;

use parlcg_core::internal::tally::{Cell, TALLY_HEADER};
use parlcg_kernel::{MOST_TALLY_AXES, Scores, TallyAxis};

use super::launcher::Launcher;
use super::ptx::Variant;
use crate::Result;
use crate::cuda::driver::{Function, Grid};

/// A tally's address, and its words.
pub type TallyMemory = [u64; 2];

impl Launcher<'_> {
    /// # Safety
    /// The tally must be there, and each array must have an element for each term.
    pub unsafe fn score(
        self,
        job: Scores,
        axes: [TallyAxis; MOST_TALLY_AXES],
        tally: TallyMemory,
    ) -> Result<()> {
        /// A term for a cell that all threads share takes as long as this many values.
        const COST: u64 = 256;
        let function = self.of_tally("add")?;
        self.gpu.properties.launches(job.count, COST).try_for_each(|Range { start, end }| {
            let job = Scores { terms: job.terms.from(start), count: end - start, ..job };
            let axes = axes.map(|it| TallyAxis { indices: it.indices.from(start), ..it });
            // SAFETY: these are the kernel's parameters, and some of the caller's terms.
            unsafe {
                function.launch(self.queue, grid(start..end), &[&job, &axes, &tally[0], &tally[1]])
            }
        })
    }

    /// # Safety
    /// Both must be there, with one shape and bound.
    pub unsafe fn merge(self, own: TallyMemory, other: TallyMemory) -> Result<()> {
        let function = self.of_tally("merge")?;
        self.launches_over(own).try_for_each(|Range { start, end }| {
            // SAFETY: these are the kernel's parameters, and some of the caller's cells.
            unsafe {
                function.launch(
                    self.queue,
                    grid(start..end),
                    &[&own[0], &other[0], &own[1], &[start, end]],
                )
            }
        })
    }

    /// Writes the values to `out`, and waits for their greatest magnitude.
    ///
    /// # Safety
    /// The tally must be there, and `out` must have room.
    pub unsafe fn round(self, tally: TallyMemory, out: u64) -> Result<f64> {
        let function = self.of_tally("round")?;
        let least = self.error_index(|greatest| {
            self.launches_over(tally).try_for_each(|Range { start, end }| {
                // Each warp's report takes a microsecond, so there are few.
                let grid = grid(start..end).at_most(((end - start).isqrt() * 8).min(1 << 15));
                // SAFETY: these are the kernel's parameters, and some of the caller's cells.
                unsafe {
                    function.launch(
                        self.queue,
                        grid,
                        &[&tally[0], &tally[1], &[start, end], &out, &greatest],
                    )
                }
            })
        })?;
        Ok(f64::from_bits(least.map_or(0, |it| !it)))
    }

    fn of_tally(self, job: &'static str) -> Result<Arc<Function>> {
        self.gpu.kernel(Variant::Standalone { job, value: "tally" }, 0)
    }

    fn launches_over(self, [_, words]: TallyMemory) -> impl Iterator<Item = Range<u64>> {
        let cell = (size_of::<Cell>() / size_of::<u64>()) as u64;
        self.gpu.properties.launches((words - TALLY_HEADER as u64) / cell, cell)
    }
}

fn grid(Range { start, end }: Range<u64>) -> Grid {
    Grid::widest(Grid::USUAL_BLOCK, 0).at_most(end - start)
}

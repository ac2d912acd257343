//! Launching the kernels that apply a function to arrays, or make directions of words.

use parlcg_core::internal::{Choice, Elementary};
use parlcg_kernel::{Column, Constants};

use super::launcher::Launcher;
use super::ptx::Variant;
use crate::cuda::driver::{Grid, KernelArgument};
use crate::{Result, ValueType};

/// The address, type and number of the results.
type Results = (u64, ValueType, u64);

impl Launcher<'_> {
    /// # Safety
    /// Each array must have an element for each result, and there must be room for those.
    pub unsafe fn apply(
        self,
        function: Elementary,
        columns: [Column; 2],
        out: Results,
    ) -> Result<()> {
        // SAFETY: by the contract.
        unsafe {
            self.formula(("function", function.tag()), 1, out, |first| {
                columns.map(|it| it.from(first))
            })
        }
    }

    /// # Safety
    /// Each direction's words must be at `words`, and there must be room for it.
    pub unsafe fn directions(self, dimensions: u32, words: u64, out: Results) -> Result<()> {
        let width = u64::from(dimensions);
        // SAFETY: by the contract.
        unsafe {
            self.formula(("directions", dimensions), width, out, |first| {
                words + 8 * (width - 1) * first
            })
        }
    }

    /// A result has `width` values. `from` gives the kernel's first argument for those from one on.
    unsafe fn formula<A: KernelArgument>(
        self,
        (job, path): (&'static str, u32),
        width: u64,
        (out, of, count): Results,
        from: impl Fn(u64) -> A,
    ) -> Result<()> {
        let constants = Constants { path, ..Constants::default() };
        let function = self.gpu.kernel(Variant::Formula { constants, job, value: of.name() }, 0)?;
        self.gpu.properties.launches(count, width).try_for_each(|some| {
            let (count, out) = (some.end - some.start, out + some.start * width * of.size() as u64);
            let grid = Grid::widest(Grid::USUAL_BLOCK, 0).at_most(count);
            // SAFETY: these are the kernel's parameters, and some of the caller's memory.
            unsafe { function.launch(self.queue, grid, &[&from(some.start), &count, &out]) }
        })
    }
}

//! Launching the kernels that reduce values in GPU memory.

use std::ops::Range;

use parlcg_core::internal::{digits, merged};
use parlcg_kernel::{Reduction, THREAD_BITS, WARP};

use super::launcher::Launcher;
use super::ptx::Variant;
use super::resident::SLOT_BYTES;
use crate::cuda::driver::{Grid, Pinned, cut};
use crate::lock::lock;
use crate::{Merge, Result, Sum, Value, ValueType};

/// A kernel counts its values in 32 bits.
const VALUES_PER_LAUNCH: u64 = 1 << 31;
/// With a block of so many threads, a multiprocessor adds as fast as memory is read.
const BLOCK: u32 = 512;
/// So many reads of a thread are under way at once.
const VALUES_PER_THREAD: u32 = 16;

impl Launcher<'_> {
    /// Waits for each warp's result from the kernel `job`, for `count` values.
    ///
    /// # Safety
    /// The kernel must take `argument` and give a `P`. The `values` must exist, and `scratch` must have
    /// room for a `P` from each warp of the widest grid.
    pub unsafe fn reduce<T: Value, P: Copy + Default>(
        self,
        job: &'static str,
        (values, count, scratch): (u64, u32, u64),
        argument: impl Copy + 'static,
    ) -> Result<Vec<P>> {
        let function = self.gpu.kernel(Variant::Standalone { job, value: T::TYPE.name() }, 0)?;
        // More threads would read no faster, and their results take time to fetch.
        let threads = self.gpu.properties.multiprocessors * Grid::LARGEST_BLOCK;
        let grid = Grid::widest(Grid::USUAL_BLOCK, 0).at_most(count.min(threads).into());
        let reduction = Reduction { values, count, partials: scratch };
        let mut partials = vec![P::default(); (grid.threads() / WARP) as usize];
        // SAFETY: by the contract.
        unsafe {
            function.launch(self.queue, grid, &[&reduction, &argument])?;
            self.queue.download(scratch, &mut partials)?;
        }
        Ok(partials)
    }

    /// Waits for the sum of the `count` values at `address`.
    ///
    /// # Safety
    /// The values must exist.
    pub unsafe fn total(self, value_type: ValueType, address: u64, count: u64) -> Result<Sum> {
        // Allocating would take longer than most sums, and freeing would wait for every stream.
        let (scratch, mut sum) = (self.gpu.slot_memory()?, Sum::new());
        let longest = self.gpu.properties.rows_per_launch(1).min(VALUES_PER_LAUNCH);
        for Range { start, end } in cut(count, longest) {
            let (values, count) =
                (address + start * value_type.size() as u64, (end - start) as u32);
            // SAFETY: these are some of the caller's values.
            sum.merge(&unsafe {
                self.total_in_one_launch(value_type, values, count, &scratch.host)
            }?);
        }
        lock(&self.gpu.spare_slots).push(scratch);
        Ok(digits::recounted(sum, count))
    }

    unsafe fn total_in_one_launch(
        self,
        value_type: ValueType,
        values: u64,
        count: u32,
        partials: &Pinned,
    ) -> Result<Sum> {
        const { assert!((1 << THREAD_BITS) / WARP as usize * size_of::<Sum>() <= SLOT_BYTES) };
        let widest = Grid::widest(BLOCK, BLOCK / WARP * size_of::<Sum>() as u32);
        let threads = self.gpu.properties.multiprocessors * BLOCK;
        let grid = widest.at_most(threads.min(count / VALUES_PER_THREAD).into());
        let variant = Variant::Standalone { job: "total", value: value_type.name() };
        let reduction = Reduction { values, count, partials: partials.start as u64 };
        // SAFETY: the pinned memory holds a sum for each block, and is aligned to a page. Any bits are
        // a sum.
        unsafe {
            self.gpu.kernel(variant, grid.shared_bytes)?.launch(self.queue, grid, &[&reduction])?;
            self.queue.synchronize()?;
            Ok(merged(std::slice::from_raw_parts(
                partials.start.cast::<Sum>(),
                grid.blocks as usize,
            )))
        }
    }
}

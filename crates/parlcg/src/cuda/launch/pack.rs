//! Launching the kernels that read an array of any type and strides.

use std::ops::Range;

use parlcg_kernel::{Axis, Choices, MOST_AXES, Pack};

use super::Check;
use super::launcher::Launcher;
use super::ptx::Variant;
use crate::Result;
use crate::array::Array;
use crate::cuda::driver::Grid;
use crate::error::require;
use crate::varying::Plan;

impl Launcher<'_> {
    /// Copies the elements at `positions` to `numbers`, as [`Array::read`] does on the host. Unless
    /// `error_index` is 0, the kernel lowers it to the place of a negative one.
    ///
    /// # Safety
    /// `address` must be that of the array on this GPU, and `numbers` must have room.
    pub unsafe fn pack(
        self,
        (array, address): (&Array, u64),
        positions: Range<u64>,
        as_real: bool,
        (numbers, error_index): (u64, u64),
    ) -> Result<()> {
        let (job, axes) = described(array, positions, as_real)?;
        let function = self.gpu.kernel(Variant::Standalone { job: "pack", value: "array" }, 0)?;
        let grid = Grid::widest(Grid::USUAL_BLOCK, 0).at_most(job.count);
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe {
            function.launch(self.queue, grid, &[&job, &axes, &address, &numbers, &error_index])
        }
    }

    /// The place in `weights` of the first of the plan's rows that is refused.
    ///
    /// # Safety
    /// The address must be that of the weights on this GPU.
    pub unsafe fn refused_row(
        self,
        weights: (&Array, u64),
        plan: &Plan,
        categories: u32,
        check: Check,
    ) -> Result<Option<u64>> {
        for rows in self.gpu.properties.launches(plan.job.count, categories.into()) {
            let first = plan.first + rows.start;
            // SAFETY: these are some of the caller's weights.
            let launch =
                |index| unsafe { self.choose_rows(weights, plan, categories, rows, (0, index)) };
            if let Some(found) = self.checked(check, launch)? {
                return Ok(Some(first + found));
            }
        }
        Ok(None)
    }

    /// Has each of the words at `words` choose by its own row of weights.
    ///
    /// # Safety
    /// As for [`Launcher::refused_row`], and none must be refused. The words must be there too, and
    /// `out` must have room.
    pub unsafe fn choose(
        self,
        weights: (&Array, u64),
        plan: &Plan,
        categories: u32,
        (words, out): (u64, u64),
    ) -> Result<()> {
        self.gpu.properties.launches(plan.job.count, categories.into()).try_for_each(|rows| {
            let memory =
                (words + 8 * rows.start, out + plan.profile.value_type.size() as u64 * rows.start);
            // SAFETY: these are some of the caller's values.
            unsafe { self.choose_rows(weights, plan, categories, rows, memory) }
        })
    }

    unsafe fn choose_rows(
        self,
        (array, address): (&Array, u64),
        plan: &Plan,
        categories: u32,
        Range { start, end }: Range<u64>,
        (words, out): (u64, u64),
    ) -> Result<()> {
        let position = |row: u64| (plan.first + row) * u64::from(categories);
        let (weights, axes) = described(array, position(start)..position(end), true)?;
        let is_narrow = plan.profile.value_type.size() == size_of::<u32>();
        let job = Choices { count: end - start, categories, is_narrow };
        let function = self.gpu.kernel(Variant::Standalone { job: "choose", value: "rows" }, 0)?;
        let grid = Grid::widest(Grid::USUAL_BLOCK, 0).at_most(job.count);
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe {
            function.launch(self.queue, grid, &[&weights, &axes, &address, &job, &words, &out])
        }
    }
}

/// The elements of `array` at `positions`, as a kernel takes them.
fn described(
    array: &Array,
    positions: Range<u64>,
    as_real: bool,
) -> Result<(Pack, [Axis; MOST_AXES])> {
    let (used, element) = (array.axes.len(), array.element);
    require!(used <= MOST_AXES, "an array on a GPU has {used} axes, but may have {MOST_AXES}");
    let mut axes = [Axis { len: 1, stride: element.size() as i64 }; MOST_AXES];
    axes[..used].copy_from_slice(array.axes);
    let (first, count) = (positions.start, positions.end - positions.start);
    Ok((Pack { first, count, element, axes: used as u32, as_real }, axes))
}

//! Functions of arrays in a GPU's memory, and directions.

use super::buffer::DeviceBuffer;
use super::gpu::Gpu;
use super::work::GpuWork;
use super::write::GpuMemory;
use crate::array::Array;
use crate::draw::Destination;
use crate::formula::{Formula, draw_directions};
use crate::request::Items;
use crate::{Float, Result, ValueType};

impl Gpu {
    /// [`Devices::draw_directions`](crate::Devices::draw_directions) into this GPU's memory, where each
    /// direction is `dimensions` values. It waits, to free its working memory.
    ///
    /// # Errors
    /// As for that, and for [`Gpu::draw`].
    pub fn draw_directions<F: Float>(
        &self,
        items: &mut Items,
        dimensions: usize,
        out: &mut DeviceBuffer<F>,
    ) -> Result<()> {
        let work = &GpuWork::on_own_queue(self.clone());
        // SAFETY: the buffer has room, and all its other uses wait for this queue.
        let memory = unsafe { GpuMemory::new(work, self.claim(out)?, out.len()) };
        draw_directions(items, (dimensions, F::TYPE), Destination::Gpu(memory))
    }
}

impl GpuMemory<'_> {
    /// Queues the writing of the results of `formula`.
    pub(crate) fn compute(&self, formula: &Formula, of: ValueType) -> Result<()> {
        let (work, count) = (self.work, self.count as u64);
        work.gpu.check_memory(of.size(), self.address, self.count)?;
        if count == 0 {
            return Ok(());
        }
        match formula {
            Formula::Function(function, [x, y]) => {
                // A thread reads its elements before it writes their result.
                let may_stay = |(array, address): (&Array, u64)| {
                    let is_in_place = (address, array.element.size()) == (self.address, of.size());
                    is_in_place || self.is_apart_from((array, address), of)
                };
                let [x, y] = [x, y].map(|it| work.column(it, 0..count, true, may_stay));
                // SAFETY: the columns are this GPU's, and the memory has room.
                unsafe { work.gpu.launcher().apply(*function, [x?, y?], (self.address, of, count)) }
            }
            &Formula::Directions(dimensions, ref words) => {
                let out = (self.address, of, count / dimensions as u64);
                // SAFETY: the words are this GPU's, and the memory has room.
                unsafe {
                    work.gpu.launcher().directions(dimensions as u32, work.address_of(words)?, out)
                }
            }
        }
    }
}

//! Making a table of weights in a GPU's memory.

use parlcg_core::internal::{Extremes, merged};
use parlcg_kernel::{TablePart, TableStage};

use super::launcher::Launcher;
use super::ptx::Variant;
use crate::Result;
use crate::cuda::driver::Grid;
use crate::lock::lock;

impl Launcher<'_> {
    /// Does at `address` what the core's `write_table` does, if no weight has a sign and they describe
    /// a distribution. Returns whether that is so.
    ///
    /// # Safety
    /// There must be `len` entries, which start with the bits of `count` weights.
    pub unsafe fn write_table(self, address: u64, (count, len): (usize, usize)) -> Result<bool> {
        let (slot, count, len) = (self.gpu.slot_memory()?, count as u32, len as u32);
        // SAFETY: by the contract, and a slot has room for the partial results.
        unsafe {
            let (memory, none) =
                ((address, count, slot.device.address), Extremes::<u64>::default());
            let partials: Vec<Extremes<u64>> = self.reduce::<u64, _>("extremes", memory, none)?;
            let greatest = merged(&partials).get().1;
            let is_sound = (1..f64::INFINITY.to_bits()).contains(&greatest);
            if is_sound {
                let stage = TableStage::Shares(f64::from_bits(greatest));
                let weights = TablePart { start: 0, end: count, count, len, stage };
                self.write_part(weights, address)?;
                let stage =
                    TableStage::Entries(self.running_sums(address, count.into(), &slot.host)?);
                self.write_part(TablePart { stage, ..weights }, address)?;
                self.write_part(TablePart { start: count, end: len, stage, ..weights }, address)?;
            }
            lock(&self.gpu.spare_slots).push(slot);
            Ok(is_sound)
        }
    }

    unsafe fn write_part(self, part: TablePart, address: u64) -> Result<()> {
        /// An entry of the guide takes two searches, and so as long as this many values.
        const COST: u64 = 64;
        let function = self.gpu.kernel(Variant::Standalone { job: "write", value: "table" }, 0)?;
        self.gpu.properties.launches((part.end - part.start).into(), COST).try_for_each(|some| {
            let grid = Grid::widest(Grid::USUAL_BLOCK, 0).at_most(some.end - some.start);
            let [start, end] = [some.start, some.end].map(|it| part.start + it as u32);
            // SAFETY: these are the kernel's parameters, and some of the caller's entries.
            unsafe {
                function.launch(self.queue, grid, &[&TablePart { start, end, ..part }, &address])
            }
        })
    }
}

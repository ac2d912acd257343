//! Making a table of weights in a GPU's memory.

use std::ops::Range;

use parlcg_core::internal::{Extremes, accumulate, merged};
use parlcg_kernel::{TablePart, TableStage};

use super::launcher::Launcher;
use super::ptx::Variant;
use super::resident::SLOT_BYTES;
use crate::Result;
use crate::cpu::float_mode::with_default_float_mode;
use crate::cuda::driver::{Grid, Pinned, cut};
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
                    TableStage::Entries(self.accumulate(address, count.into(), &slot.host)?);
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

    /// Replaces the shares by their running sums, and waits for the last. The host makes those, since
    /// each is rounded before the next.
    unsafe fn accumulate(self, address: u64, count: u64, slot: &Pinned) -> Result<f64> {
        let mut total = 0.0;
        for Range { start, end } in cut(count, (SLOT_BYTES / size_of::<u64>()) as u64) {
            // SAFETY: the slot holds so many, and these are some of the caller's weights.
            unsafe {
                let some =
                    std::slice::from_raw_parts_mut(slot.start.cast(), (end - start) as usize);
                self.queue.download(address + 8 * start, some)?;
                total = with_default_float_mode(|| accumulate(some, 1.0, total));
                self.queue.upload(some, address + 8 * start)?;
            }
        }
        Ok(total)
    }
}

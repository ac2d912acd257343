//! The table of a weighted choice, for weights that are on a GPU.

use super::work::GpuWork;
use crate::array::Array;
use crate::stream::{Mapping, Table, weighted};
use crate::{Result, ValueType};

impl GpuWork<'_> {
    /// The choice among `weights`, by a table that it queues at `address`. There is none if the host
    /// must look at them, as it must to name one that is refused.
    ///
    /// # Safety
    /// `address` must have room for `len` entries, which is a `table_len`. The choice must be used only
    /// in the order of this CUDA stream, and while that memory lasts.
    pub unsafe fn weighted(
        &self,
        weights: &Array,
        (address, len): (u64, usize),
        value_type: ValueType,
    ) -> Result<Option<Mapping>> {
        self.refuse_capture("a weighted choice, whose table it would outlive")?;
        let sizes = (weights.len, len);
        self.packed(
            (weights, self.address_of(weights)?),
            0..weights.len as u64,
            true,
            Some(address),
        )?;
        // SAFETY: by the contract, and the weights are now at its start.
        let is_made = unsafe { self.gpu.launcher().write_table(address, sizes) }?;
        is_made.then(|| weighted(Table::Gpu(address), sizes, value_type)).transpose()
    }
}

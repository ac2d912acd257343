//! A tally in a GPU's memory.

use parlcg_core::internal::tally::{Scale, TALLY_HEADER, check};
use parlcg_kernel::{MOST_TALLY_AXES, Scores, TallyAxis};

use super::buffer::DeviceBuffer;
use super::gpu::Gpu;
use super::launch::TallyMemory;
use super::work::GpuWork;
use crate::tally::{Tally, Terms};
use crate::varying::PerValue;
use crate::{Result, TallyError};

/// A [`Tally`] on a GPU, from [`Gpu::upload_tally`].
///
/// Give your own kernel the address and length of its [`GpuTally::memory`], and make a
/// [`SharedTally`](crate::SharedTally) of those there.
#[derive(Debug)]
pub struct GpuTally {
    gpu: Gpu,
    memory: DeviceBuffer<u64>,
}

impl Gpu {
    /// A copy of `tally`.
    ///
    /// # Errors
    /// If the GPU is out of memory.
    pub fn upload_tally(&self, tally: &Tally) -> Result<GpuTally> {
        Ok(GpuTally { gpu: self.clone(), memory: self.upload(&tally.to_memory())? })
    }
}

impl GpuTally {
    /// What a kernel adds to.
    pub fn memory(&self) -> &DeviceBuffer<u64> {
        &self.memory
    }

    /// Queues [`Tally::add_all`], for arrays on this GPU or on the host.
    ///
    /// # Errors
    /// If the arrays differ in length or are another GPU's, or the launch fails. A term or a position
    /// that is out of range is an error only when the values are read.
    pub fn add_all<'a>(
        &self,
        positions: impl Into<PerValue<'a>>,
        terms: impl Into<PerValue<'a>>,
    ) -> Result<()> {
        let (words, cells) = (self.memory.len() as u64, (self.memory.len() - TALLY_HEADER) / 4);
        let positions = [(positions.into(), cells as u64)];
        let terms = Terms::new(&positions, terms.into())?;
        // SAFETY: the buffer holds a tally of so many cells, and all its other uses wait for this queue.
        unsafe {
            GpuWork::on_own_queue(self.gpu.clone()).score(&terms, [self.memory.address(), words])
        }
    }

    /// Waits for the work on it, and copies it to the host.
    ///
    /// # Errors
    /// If that work or the copy fails.
    pub fn to_host(&self) -> Result<Tally> {
        Tally::from_memory(&self.memory.to_vec()?)
    }
}

/// For each of these, the memory must hold a tally on this GPU, ready in the order of the CUDA stream.
#[allow(clippy::missing_safety_doc, reason = "the contract is the same for all")]
impl GpuWork<'_> {
    /// Queues the adding of `terms`, whose axes must be those of the tally.
    pub unsafe fn score(&self, terms: &Terms, tally: TallyMemory) -> Result<()> {
        let count = terms.count as u64;
        if count == 0 {
            return Ok(());
        }
        let column = |given, as_real| self.column(given, 0..count, as_real, |_| true);
        let mut axes = [TallyAxis::default(); MOST_TALLY_AXES];
        for (axis, (indices, len)) in axes.iter_mut().zip(terms.axes) {
            *axis = TallyAxis { indices: column(indices, false)?, len: *len };
        }
        let job =
            Scores { terms: column(&terms.terms, true)?, count, axes: terms.axes.len() as u32 };
        // SAFETY: by the contract, and the columns are this GPU's.
        unsafe { self.gpu.launcher().score(job, axes, tally) }
    }

    /// Queues the adding of `other`, which must have the same shape and bound.
    pub unsafe fn merge(&self, own: TallyMemory, other: TallyMemory) -> Result<()> {
        // SAFETY: by the contract.
        unsafe { self.gpu.launcher().merge(own, other) }
    }

    /// Writes the values to `out`, which must have room, and waits to refuse them as
    /// [`Tally::values`] does.
    pub unsafe fn round(&self, tally: TallyMemory, out: u64) -> Result<()> {
        self.refuse_capture("a tally's values, since checking them waits")?;
        let mut header = [0u64; 4];
        // SAFETY: by the contract.
        let greatest = unsafe {
            self.gpu.queue.download(tally[0], &mut header)?;
            self.gpu.launcher().round(tally, out)
        }?;
        let [bound, counts @ ..] = header;
        Ok(check(Scale::new(f64::from_bits(bound)).ok_or(TallyError::Damaged)?, counts, greatest)?)
    }
}

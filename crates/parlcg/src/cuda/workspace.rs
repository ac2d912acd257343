//! Device memory in which a worker makes one part after another.

use std::ops::Range;

use parlcg_core::internal::{Extremes, Frame, Moments, Window, merged};
use parlcg_kernel::{THREAD_BITS, WARP};

use super::driver::Allocation;
use super::gpu::Gpu;
use super::launch::Totals;
use crate::items::IdList;
use crate::request::Indices;
use crate::stream::Summation;
use crate::{Checksum, Result, Sum, Value};

/// The most partial results of one launch.
const PARTIALS: usize = (1 << THREAD_BITS) / WARP as usize;
/// Room for one partial result of any kind from each warp. `Moments` is the largest.
const SCRATCH_BYTES: usize = PARTIALS * size_of::<Moments>();

/// It takes no memory until it needs some.
pub struct Workspace {
    gpu: Gpu,
    /// Scratch space for ids or partial results, and after it the values.
    memory: Option<Allocation>,
}

impl Workspace {
    /// The memory that it takes beyond its values.
    pub const OVERHEAD: usize = SCRATCH_BYTES;
    /// The most ids that [`Workspace::write`] takes.
    pub const MAX_IDS: u64 = (SCRATCH_BYTES / size_of::<u64>()) as u64;
    /// The most terms that [`Workspace::total`] takes.
    pub const MAX_TERMS: u64 = PARTIALS as u64 * Window::TOTAL_TERMS;

    pub fn new(gpu: Gpu) -> Self {
        Self { gpu, memory: None }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Makes room for `bytes` of values, and returns their address.
    pub(super) fn reserve(&mut self, bytes: usize) -> Result<u64> {
        if self.memory.as_ref().is_none_or(|it| it.bytes < SCRATCH_BYTES + bytes) {
            self.memory = None;
            self.memory = Some(Allocation::new(&self.gpu.queue, SCRATCH_BYTES + bytes)?);
        }
        Ok(self.address::<u8>(0..bytes))
    }

    fn scratch(&self) -> u64 {
        self.address::<u8>(0..0) - SCRATCH_BYTES as u64
    }

    /// The address of the values at `positions`.
    pub fn address<T>(&self, positions: Range<usize>) -> u64 {
        let memory = self.memory.as_ref().expect("values are made before they are used");
        let [start, end] =
            [positions.start, positions.end].map(|it| SCRATCH_BYTES + it * size_of::<T>());
        assert!(start <= end && end <= memory.bytes);
        memory.address + start as u64
    }

    /// Queues the making of the values at `indices`, for at most [`Workspace::MAX_IDS`] ids.
    pub fn write(&mut self, mut indices: Indices) -> Result<()> {
        let size = indices.mapping().profile().value_type.size();
        let address = self.reserve(indices.count() as usize * size)?;
        if let Some(list) = indices.ids_to_upload() {
            let count = list.len() as u64;
            assert!(count <= Self::MAX_IDS);
            // SAFETY: the list fits.
            unsafe { self.gpu.queue.upload(&list, self.scratch()) }?;
            indices = indices.with_ids(IdList::Gpu { address: self.scratch(), count, queue: None });
        }
        // SAFETY: the values fit.
        unsafe { self.gpu.launcher().write(indices, address) }
    }

    /// Queues the adding of the terms of `job`, in runs of at most [`Window::TOTAL_TERMS`].
    pub fn sums(&mut self, job: &Summation, terms: u64) -> Result<()> {
        let address = self.reserve(job.span.count.div_ceil(terms) as usize * size_of::<f64>())?;
        // SAFETY: the sums fit.
        unsafe { self.gpu.write_sums(job, terms, address) }
    }

    /// The sum of all the terms of `job`.
    pub fn total(&mut self, job: &Summation) -> Result<Sum> {
        assert!(job.span.count <= Self::MAX_TERMS);
        let mut sum = Sum::new();
        for terms in self.gpu.resident.properties.launches(job.span.count, 1) {
            self.add_in_one_launch(&job.part(terms), &mut sum)?;
        }
        Ok(sum)
    }

    fn add_in_one_launch(&mut self, job: &Summation, sum: &mut Sum) -> Result<()> {
        let terms = job.span.count.div_ceil(PARTIALS as u64).max(1 << 12);
        let mut totals = vec![0i128; job.span.count.div_ceil(terms) as usize];
        self.reserve(0)?;
        // SAFETY: there are at most as many totals as partials, and each is smaller than those.
        unsafe {
            self.gpu.launcher().sums(job, terms as u32, Totals::Exact(self.scratch()))?;
            self.gpu.queue.download(self.scratch(), &mut totals)?;
        }
        for addable in totals.chunks((Window::TOTAL_TERMS / terms) as usize) {
            job.window.spill(addable.iter().sum(), sum);
        }
        Ok(())
    }

    /// Copies the values from `position` on to `out`.
    pub fn read<T: bytemuck::Pod>(&self, position: usize, out: &mut [T]) -> Result<()> {
        // SAFETY: `address` checks that the values exist, and any bits are a value.
        unsafe { self.gpu.queue.download(self.address::<T>(position..position + out.len()), out) }
    }

    pub fn checksum<T: Value>(
        &self,
        positions: Range<usize>,
        first: u128,
        stride: u128,
    ) -> Result<Checksum> {
        // SAFETY: that kernel has this argument and result.
        unsafe { self.partials::<T, _>("checksum", positions, [first, stride]) }
            .map(|partials| merged(&partials))
    }

    pub fn extremes<T: Value>(&self, positions: Range<usize>) -> Result<Extremes<T>> {
        // SAFETY: that kernel has this argument and result.
        unsafe { self.partials::<T, _>("extremes", positions, Extremes::<T>::default()) }
            .map(|partials| merged(&partials))
    }

    /// Gives `take` moments that together are those of the values.
    pub fn moments<T: Value>(
        &self,
        positions: Range<usize>,
        frame: &Frame<T>,
        mut take: impl FnMut(&Moments),
    ) -> Result<()> {
        // SAFETY: that kernel has this argument and result.
        let partials = unsafe { self.partials::<T, _>("moments", positions.clone(), *frame) }?;
        let most_in_one = positions.len().div_ceil(partials.len()) + WARP as usize;
        let mergeable = Window::TOTAL_TERMS as usize / most_in_one;
        partials.chunks(mergeable).for_each(|partials| take(&merged(partials)));
        Ok(())
    }

    /// # Safety
    /// The kernel `job` must take `argument`, and give each warp's result as a `P`.
    unsafe fn partials<T: Value, P: Copy + Default>(
        &self,
        job: &'static str,
        positions: Range<usize>,
        argument: impl Copy + 'static,
    ) -> Result<Vec<P>> {
        const { assert!(size_of::<P>() <= size_of::<Moments>()) };
        let count = u32::try_from(positions.len()).expect("a part is short");
        let memory = (self.address::<T>(positions), count, self.scratch());
        // SAFETY: by the contract, and because no grid has more warps than there are partials.
        unsafe { self.gpu.launcher().reduce::<T, P>(job, memory, argument) }
    }
}

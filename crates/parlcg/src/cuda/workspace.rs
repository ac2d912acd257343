//! Device memory in which a worker makes one part after another.

use std::ops::Range;

use parlcg_core::Checksum;
use parlcg_core::internal::{Extremes, Frame, Moments, Window};
use parlcg_kernel::{Reduction, THREAD_BITS, WARP};

use super::kernel::Grid;
use super::launch::Totals;
use super::ptx::Variant;
use super::{DeviceBuffer, Gpu};
use crate::devices::merged;
use crate::stream::{Plan, Span};
use crate::{Result, Value};

/// The most partial results of one launch.
const PARTIALS: usize = (1 << THREAD_BITS) / WARP as usize;

pub struct Workspace<T> {
    gpu: Gpu,
    values: DeviceBuffer<T>,
    /// Room for one partial result of any kind from each warp. `Moments` is the largest.
    partials: DeviceBuffer<Moments>,
}

impl<T: Value> Workspace<T> {
    /// With room for `len` values, fewer than 2^32.
    pub fn new(gpu: &Gpu, len: u64) -> Result<Self> {
        assert!(u32::try_from(len).is_ok());
        // SAFETY: any bits are valid in both.
        unsafe {
            Ok(Self {
                gpu: gpu.clone(),
                values: DeviceBuffer::uninitialized(&gpu.queue, len as usize)?,
                partials: DeviceBuffer::uninitialized(&gpu.queue, PARTIALS)?,
            })
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The address of the values at `positions`.
    pub fn address(&self, positions: Range<usize>) -> u64 {
        assert!(positions.start <= positions.end && positions.end <= self.values.len());
        self.values.address + (positions.start * size_of::<T>()) as u64
    }

    /// Queues the making of `span`.
    pub fn fill(&mut self, plan: &Plan, span: Span) -> Result<()> {
        assert_eq!(plan.value_size(), size_of::<T>());
        // SAFETY: `address` checks that the values fit.
        unsafe { self.gpu.launcher().fill(plan, span, self.address(0..span.count as usize)) }
    }

    /// Queues the making of `width` values for each of `ids`, which is at most [`Self::MAX_IDS`].
    pub fn gather(&mut self, plan: &Plan, ids: &[u64], width: usize) -> Result<()> {
        assert!(plan.value_size() == size_of::<T>() && ids.len() <= Self::MAX_IDS);
        let list = (self.partials.address, ids.len() as u64);
        let values = (self.address(0..ids.len() * width), width as u64);
        // SAFETY: both the list and the values fit, as checked above.
        unsafe {
            self.gpu.queue.upload(ids, list.0)?;
            self.gpu.launcher().gather(plan, list, values)
        }
    }

    /// The identities that fit where partial results otherwise go.
    pub const MAX_IDS: usize = PARTIALS * size_of::<Moments>() / size_of::<u64>();

    /// Copies the values from `position` on to `out`.
    pub fn read(&self, position: usize, out: &mut [T]) -> Result<()> {
        // SAFETY: `address` checks that the values exist, and any bits are a value.
        unsafe { self.gpu.queue.download(self.address(position..position + out.len()), out) }
    }

    pub fn checksum(&self, positions: Range<usize>, first: u128, stride: u128) -> Result<Checksum> {
        // SAFETY: that kernel has this argument and result.
        unsafe { self.partials("checksum", positions, [first, stride]) }
            .map(|partials| merged(&partials))
    }

    pub fn extremes(&self, positions: Range<usize>) -> Result<Extremes<T>> {
        // SAFETY: that kernel has this argument and result.
        unsafe { self.partials("extremes", positions, Extremes::<T>::default()) }
            .map(|partials| merged(&partials))
    }

    /// Gives `take` moments that together are those of the values.
    pub fn moments(
        &self,
        positions: Range<usize>,
        frame: &Frame<T>,
        mut take: impl FnMut(&Moments),
    ) -> Result<()> {
        // SAFETY: that kernel has this argument and result.
        let partials = unsafe { self.partials("moments", positions.clone(), *frame) }?;
        let most_in_one = positions.len().div_ceil(partials.len()) + WARP as usize;
        let mergeable = Window::TOTAL_TERMS as usize / most_in_one;
        partials.chunks(mergeable).for_each(|partials| take(&merged(partials)));
        Ok(())
    }

    /// # Safety
    /// The kernel `job` must take `argument`, and give each warp's result as a `P`.
    unsafe fn partials<P: Copy + Default>(
        &self,
        job: &'static str,
        positions: Range<usize>,
        argument: impl Copy + 'static,
    ) -> Result<Vec<P>> {
        const { assert!(size_of::<P>() <= size_of::<Moments>()) };
        let variant = Variant::Reducing { job, value: T::TYPE.name() };
        let kernel = self.gpu.resident.kernel(variant, Grid::widest(Grid::USUAL_BLOCK, 0))?;
        let count = positions.len() as u32;
        // More threads would read no faster, and their results take time to fetch.
        let threads = self.gpu.resident.hardware.multiprocessors * Grid::LARGEST_BLOCK;
        let grid = kernel.grid.at_most(count.min(threads).into());
        let warps = grid.threads() / WARP;
        let reduction =
            Reduction { values: self.address(positions), count, partials: self.partials.address };
        let mut partials = vec![P::default(); warps as usize];
        // SAFETY: by the contract, and because no grid has more warps than there are partials.
        unsafe {
            kernel.function.launch(self.gpu.queue.handle, grid, &[&reduction, &argument])?;
            self.gpu.queue.download(reduction.partials, &mut partials)?;
        }
        Ok(partials)
    }
}

impl Workspace<f64> {
    /// The most terms that [`Workspace::total`] takes.
    pub const MAX_TERMS: u64 = PARTIALS as u64 * Window::TOTAL_TERMS;

    /// Queues the adding of the floats in `span`, in runs of at most [`Window::TOTAL_TERMS`].
    pub fn sums(&mut self, floats: (&Plan, Window), span: Span, terms: u32) -> Result<()> {
        let address = self.address(0..span.count.div_ceil(terms.into()) as usize);
        // SAFETY: `address` has checked that the sums fit.
        unsafe { self.gpu.launcher().sums(floats, span, terms, Totals::Rounded(address)) }
    }

    /// Adds the floats in `span`, and gives `take` totals in quanta that make up their sum.
    pub fn total(
        &mut self,
        floats: (&Plan, Window),
        span: Span,
        take: impl FnMut(i128),
    ) -> Result<()> {
        assert!(span.count <= Self::MAX_TERMS);
        let terms = span.count.div_ceil(PARTIALS as u64).max(1 << 12);
        let mut totals = vec![0i128; span.count.div_ceil(terms) as usize];
        let address = self.partials.address;
        // SAFETY: there are at most as many totals as partials, and each is smaller than those.
        unsafe {
            self.gpu.launcher().sums(floats, span, terms as u32, Totals::Exact(address))?;
            self.gpu.queue.download(address, &mut totals)?;
        }
        let addable = (Window::TOTAL_TERMS / terms) as usize;
        totals.chunks(addable).map(|totals| totals.iter().sum()).for_each(take);
        Ok(())
    }
}

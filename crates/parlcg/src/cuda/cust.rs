//! Filling the buffers of the `cust` crate.

use cudarc::driver::sys::{CUcontext, CUpointer_attribute};
use cust::memory::{DeviceCopy, DeviceSlice};

use super::driver::call;
use super::gpu::Gpu;
use crate::error::require;
use crate::{Result, Stream, Value};

impl Gpu {
    /// Queues on `cuda_stream` the filling of `out`, such as a `cust::memory::DeviceBuffer`, with
    /// the values from index `first` on. It is [`Gpu::fill_raw`] with checks in place of promises.
    ///
    /// As after any launch, synchronise `cuda_stream` before another stream uses `out`.
    ///
    /// # Errors
    /// If the values run past the last index, `out` or `cuda_stream` is another GPU's, or the
    /// launch fails.
    pub fn fill_cust<T: Value + DeviceCopy>(
        &self,
        stream: &Stream<T>,
        first: u128,
        out: &mut DeviceSlice<T>,
        cuda_stream: &cust::stream::Stream,
    ) -> Result<()> {
        if out.is_empty() {
            return Ok(());
        }
        let (address, queue) = (out.as_device_ptr().as_raw(), cuda_stream.as_inner().cast());
        let (mut of_memory, mut of_queue): (CUcontext, CUcontext) = Default::default();
        let attribute = CUpointer_attribute::CU_POINTER_ATTRIBUTE_CONTEXT;
        // SAFETY: the buffer and stream are live, and each call writes one context.
        self.queue.context.with(|| unsafe {
            call!(cuPointerGetAttribute((&raw mut of_memory).cast(), attribute, address))?;
            call!(cuStreamGetCtx(queue, &raw mut of_queue))
        })?;
        let own = [of_memory, of_queue].iter().all(|&it| self.queue.context.is(it));
        require!(own, "the buffer and the CUDA stream must both be cuda:{}'s", self.ordinal());
        // SAFETY: the memory is this GPU's and is borrowed mutably. Freeing it waits for the GPU,
        // and any bits that another stream sees too early are still values.
        unsafe { self.fill_raw(stream, first, address, out.len(), queue.cast()) }
    }
}

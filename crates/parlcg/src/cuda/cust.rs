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
        let (mut ordinal, mut context): (i32, CUcontext) = (-1, CUcontext::default());
        // Memory from a stream-ordered pool has no context.
        let mut attribute = CUpointer_attribute::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
        let mut answer = (&raw mut ordinal).cast();
        // SAFETY: the buffer and stream are live, and each call writes one value of its type.
        self.queue.context.with(|| unsafe {
            call!(cuPointerGetAttributes(1, &raw mut attribute, &raw mut answer, address))?;
            call!(cuStreamGetCtx(queue, &raw mut context))
        })?;
        let own = usize::try_from(ordinal) == Ok(self.ordinal()) && self.queue.context.is(context);
        require!(own, "the buffer and the CUDA stream must both be cuda:{}'s", self.ordinal());
        // SAFETY: the memory is this GPU's and is borrowed mutably. Freeing it waits for the GPU,
        // and any bits that another stream sees too early are still values.
        unsafe { self.fill_raw(stream, first, address, out.len(), queue.cast()) }
    }
}

//! Memory on a GPU.

use std::marker::PhantomData;
use std::sync::Arc;

use super::Gpu;
use super::driver::{call, query};
use super::queue::Queue;
use crate::error::require;
use crate::{Result, Value};

/// Values in a GPU's memory, from [`Gpu::alloc`] or [`Gpu::upload`].
#[derive(Debug)]
pub struct DeviceBuffer<T> {
    /// Everything that touches the memory goes through this queue, and so happens in order.
    pub(super) queue: Arc<Queue>,
    pub(super) address: u64,
    len: usize,
    values: PhantomData<T>,
}

impl Gpu {
    /// A buffer of `len` zeros.
    ///
    /// # Errors
    /// If the GPU is out of memory.
    pub fn alloc<T: Value>(&self, len: usize) -> Result<DeviceBuffer<T>> {
        // SAFETY: zeros are valid values, and the buffer holds this many bytes.
        unsafe {
            let buffer = DeviceBuffer::uninitialized(&self.queue, len)?;
            let (bytes, queue) = (len * size_of::<T>(), &self.queue);
            queue
                .context
                .with(|| call!(cuMemsetD8Async(buffer.address, 0, bytes, queue.handle)))?;
            self.synchronize().map(|()| buffer)
        }
    }

    /// A copy of `values`.
    ///
    /// # Errors
    /// If the GPU is out of memory.
    pub fn upload<T: Copy>(&self, values: &[T]) -> Result<DeviceBuffer<T>> {
        DeviceBuffer::copy_of(&self.queue, values)
    }

    /// Checks that work on this GPU's queue is ordered with all other use of `buffer`.
    pub(super) fn claim<T>(&self, buffer: &DeviceBuffer<T>) -> Result<u64> {
        let own = Arc::ptr_eq(&self.queue, &buffer.queue);
        require!(own, "the buffer belongs to another GPU or worker: allocate it where it is used");
        Ok(buffer.address)
    }
}

impl<T: Copy> DeviceBuffer<T> {
    /// # Safety
    /// No value may be read before it is written, unless any bits are a valid `T`.
    pub(super) unsafe fn uninitialized(queue: &Arc<Queue>, len: usize) -> Result<Self> {
        // The driver refuses an empty allocation, and one that is too large as out of memory.
        let bytes = len.saturating_mul(size_of::<T>()).clamp(1, isize::MAX as usize);
        // SAFETY: a context is current.
        let address = queue.context.with(|| unsafe { query!(cuMemAlloc_v2(bytes)) })?;
        Ok(Self { queue: queue.clone(), address, len, values: PhantomData })
    }

    pub(super) fn copy_of(queue: &Arc<Queue>, values: &[T]) -> Result<Self> {
        // SAFETY: the upload writes every value.
        unsafe {
            let buffer = Self::uninitialized(queue, values.len())?;
            queue.upload(values, buffer.address).map(|()| buffer)
        }
    }

    /// Waits for the work on the buffer, and copies it to the host.
    ///
    /// # Errors
    /// If that work or the copy fails.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.head(self.len)
    }

    /// The first `len` values.
    pub(super) fn head(&self, len: usize) -> Result<Vec<T>> {
        assert!(len <= self.len);
        let mut values = Vec::<T>::with_capacity(len);
        // SAFETY: the copy writes `len` valid values, and is done before they are read.
        unsafe {
            let host = values.as_mut_ptr().cast();
            self.queue.start_download(self.address, host, len * size_of::<T>())?;
            self.queue.synchronize()?;
            values.set_len(len);
        }
        Ok(values)
    }
}

impl<T> DeviceBuffer<T> {
    /// The number of values.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The device address of the first value, a `CUdeviceptr`.
    pub fn address(&self) -> u64 {
        self.address
    }
}

impl<T> Drop for DeviceBuffer<T> {
    fn drop(&mut self) {
        // If the GPU has failed, the call that needed its work has reported that.
        let _ = self.queue.synchronize();
        // SAFETY: the memory is ours, and no work on it is pending.
        let _ = self.queue.context.with(|| unsafe { call!(cuMemFree_v2(self.address)) });
    }
}

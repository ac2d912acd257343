//! Making a stream's values in GPU memory.

use std::ffi::c_void;

use super::buffer::DeviceBuffer;
use super::gpu::Gpu;
use crate::items::Ids;
use crate::request::Request;
use crate::stream::{AnyStream, Stream};
use crate::varying::{Plan, Varying};
use crate::{Draw, Result, Value};

impl Gpu {
    /// Queues the filling of `out` with the values from index `first` on.
    ///
    /// # Errors
    /// If the values run past the last index, `out` is another GPU's, or the launch fails.
    pub fn fill<T: Value>(
        &self,
        stream: &Stream<T>,
        first: u128,
        out: &mut DeviceBuffer<T>,
    ) -> Result<()> {
        self.write(&Request::fill(stream.any(), first, out.len()), out).map(drop)
    }

    /// [`Devices::fill_varying`](crate::Devices::fill_varying) into this GPU's memory.
    ///
    /// Arrays that are there stay there. The call waits once, to check them, and then queues the
    /// rest. It waits for that too if it had to upload an array, or if a value is narrower than its
    /// word.
    ///
    /// # Errors
    /// As for that, and if a buffer is another GPU's.
    pub fn fill_varying<T: Value>(
        &self,
        rng: impl Draw,
        first: u128,
        distribution: &Varying,
        out: &mut DeviceBuffer<T>,
    ) -> Result<()> {
        let plan = Plan::new(distribution, T::TYPE, out.len())?;
        let words = AnyStream::of(rng.to_any(), plan.words());
        let request = Request { plan: Some(&plan), ..Request::fill(&words, first, out.len()) };
        self.write(&request, out).map(drop)
    }

    /// Queues on your own CUDA stream the filling of your own memory with the `count` values from
    /// index `first` on. Nothing is copied or allocated, and nothing waits.
    ///
    /// The exception is the first use of a kind of stream, which compiles its kernel; the driver
    /// may wait for the GPU then. [`Gpu::prepare`] does that in advance.
    ///
    /// # Safety
    /// `address` must be memory that this GPU can write, with room for `count` values, and nothing
    /// else may use it until the work is done. `cuda_stream` must be a `CUstream` or `cudaStream_t`
    /// of this GPU's primary context, or null for the default stream.
    ///
    /// # Errors
    /// If the values run past the last index, or the launch fails. Also if `address` is null, is not
    /// aligned for `T`, or belongs to a context that is not a GPU's primary one.
    pub unsafe fn fill_raw<T: Value>(
        &self,
        stream: &Stream<T>,
        first: u128,
        address: u64,
        count: usize,
        cuda_stream: *mut c_void,
    ) -> Result<()> {
        // SAFETY: by the contract.
        unsafe { self.fill_bytes_raw(stream.any(), first, address, count, cuda_stream) }
    }

    /// [`Gpu::fill_raw`], for a stream whose type is chosen at run time. `count` is still in values.
    ///
    /// # Safety
    /// As for [`Gpu::fill_raw`].
    ///
    /// # Errors
    /// As for [`Gpu::fill_raw`].
    pub unsafe fn fill_bytes_raw(
        &self,
        stream: &AnyStream,
        first: u128,
        address: u64,
        count: usize,
        cuda_stream: *mut c_void,
    ) -> Result<()> {
        let request = Request::fill(stream, first, count);
        // SAFETY: by the contract.
        unsafe { self.write_raw(&request, address, count, cuda_stream) }.map(drop)
    }

    /// Compiles every kernel that a fill from `stream` can need, and uploads any table, so that no later
    /// one pauses.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn prepare<T: Value>(&self, stream: &Stream<T>) -> Result<()> {
        self.prepare_any(stream.any())
    }

    pub(crate) fn prepare_any(&self, stream: &AnyStream) -> Result<()> {
        self.launcher().prepare(stream)
    }

    /// Queues [`Devices::gather`](crate::Devices::gather) from and to this GPU's memory. The host
    /// never sees the ids, so one past a strided stream's last index is served as by [`Stream::at`].
    ///
    /// # Errors
    /// If `out` does not hold `width` values for each id, a buffer is another GPU's, or the launch
    /// fails.
    pub fn gather<T: Value>(
        &self,
        stream: &Stream<T>,
        ids: &DeviceBuffer<u64>,
        width: usize,
        out: &mut DeviceBuffer<T>,
    ) -> Result<()> {
        self.write(&Request::gather(stream.any(), ids.into(), width), out).map(drop)
    }

    /// [`Gpu::gather`] for your own memory and CUDA stream, as [`Gpu::fill_raw`] is for a fill.
    ///
    /// # Safety
    /// `ids` must be the address of `id_count` values of `u64` that this GPU can read. The rest is
    /// as for [`Gpu::fill_raw`], with room for `width` values for each id.
    ///
    /// # Errors
    /// As for [`Gpu::fill_raw`], of either address.
    pub unsafe fn gather_raw<T: Value>(
        &self,
        stream: &Stream<T>,
        ids: u64,
        id_count: usize,
        width: usize,
        address: u64,
        cuda_stream: *mut c_void,
    ) -> Result<()> {
        // SAFETY: by the contract.
        unsafe { self.gather_bytes_raw(stream.any(), ids, id_count, width, address, cuda_stream) }
    }

    /// [`Gpu::gather_raw`], for a stream whose type is chosen at run time.
    ///
    /// # Safety
    /// As for [`Gpu::gather_raw`].
    ///
    /// # Errors
    /// As for [`Gpu::gather_raw`].
    pub unsafe fn gather_bytes_raw(
        &self,
        stream: &AnyStream,
        ids: u64,
        id_count: usize,
        width: usize,
        address: u64,
        cuda_stream: *mut c_void,
    ) -> Result<()> {
        // SAFETY: by the contract.
        unsafe {
            let request = Request::gather(stream, Ids::on_gpu(ids, id_count)?, width);
            self.write_raw(&request, address, id_count.saturating_mul(width), cuda_stream).map(drop)
        }
    }
}

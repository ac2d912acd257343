//! CUDA streams, here called queues to keep them apart from streams of values.

use std::sync::Arc;

use cudarc::driver::sys::{CUstream, CUstream_flags};

use super::call::{call, query};
use super::context::PrimaryContext;
use crate::Result;
use crate::error::require;

/// Work on a queue runs in order, and waits for no other queue.
#[derive(Debug)]
pub struct Queue {
    pub context: Arc<PrimaryContext>,
    pub handle: CUstream,
    /// Whether the caller owns it.
    pub is_borrowed: bool,
}

// SAFETY: the driver lets any thread use a stream, several at once.
unsafe impl Send for Queue {}
// SAFETY: as above.
unsafe impl Sync for Queue {}

impl Queue {
    pub fn new(context: &Arc<PrimaryContext>) -> Result<Arc<Self>> {
        let flags = CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
        // SAFETY: a context is current.
        let handle = context.with(|| unsafe { query!(cuStreamCreate(flags)) })?;
        Ok(Arc::new(Self { context: context.clone(), handle, is_borrowed: false }))
    }

    /// # Safety
    /// `handle` must be a stream of `context`, and outlive the queue.
    pub unsafe fn borrow(context: &Arc<PrimaryContext>, handle: CUstream) -> Arc<Self> {
        Arc::new(Self { context: context.clone(), handle, is_borrowed: true })
    }

    /// Refuses to be captured in a CUDA graph, for this `reason`. The capture itself stays valid.
    pub fn refuse_capture(&self, reason: &str) -> Result<()> {
        require!(!self.is_capturing()?, "a CUDA graph cannot hold {reason}");
        Ok(())
    }

    pub fn is_capturing(&self) -> Result<bool> {
        let mut status = 0u32;
        if self.is_borrowed {
            // SAFETY: the stream is live and its context current, and the answer is a 32-bit enum.
            let ask =
                || unsafe { call!(cuStreamIsCapturing(self.handle, (&raw mut status).cast())) };
            self.context.with(ask)?;
        }
        Ok(status != 0)
    }

    /// Tells this queue from all others, for as long as it lives.
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is live, and its context is current.
        self.context.with(|| unsafe { call!(cuStreamSynchronize(self.handle)) })
    }

    /// # Safety
    /// `to` must have room for `from`.
    pub unsafe fn upload<T: Copy>(&self, from: &[T], to: u64) -> Result<()> {
        let (host, bytes) = (from.as_ptr().cast(), size_of_val(from));
        let _current = self.context.enter()?;
        // SAFETY: both sides hold `bytes`, and `from` is borrowed until the copy is done.
        unsafe { call!(cuMemcpyHtoDAsync_v2(to, host, bytes, self.handle)) }?;
        self.synchronize()
    }

    /// # Safety
    /// Both sides must hold `bytes`, and `to` must be left alone until the queue is synchronised.
    pub unsafe fn start_download(&self, from: u64, to: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: by the contract.
        self.context
            .with(|| unsafe { call!(cuMemcpyDtoHAsync_v2(to.cast(), from, bytes, self.handle)) })
    }

    /// # Safety
    /// `from` must hold as many valid values as `to`.
    pub unsafe fn download<T: Copy>(&self, from: u64, to: &mut [T]) -> Result<()> {
        // SAFETY: both sides hold the bytes, and `to` is borrowed until the copy is done.
        unsafe { self.start_download(from, to.as_mut_ptr().cast(), size_of_val(to)) }?;
        self.synchronize()
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.is_borrowed {
            return;
        }
        // SAFETY: the stream is ours. The driver lets its work finish first.
        let _ = self.context.with(|| unsafe { call!(cuStreamDestroy_v2(self.handle)) });
    }
}

//! Host memory that a GPU writes at the speed of the bus.

use std::ffi::c_void;
use std::sync::Arc;

use super::allocation::Allocation;
use super::context::Context;
use super::driver::{call, query};
use super::queue::Queue;
use crate::Result;

/// Pinned host memory, and as much device memory with a queue of its own.
#[derive(Debug)]
pub struct Pinned {
    pub device: Allocation,
    pub host: *mut u8,
}

// SAFETY: the host memory belongs to this value alone.
unsafe impl Send for Pinned {}

impl Pinned {
    pub fn new(context: &Arc<Context>, bytes: usize) -> Result<Self> {
        let device = Allocation::new(&Queue::new(context)?, bytes)?;
        // SAFETY: a context is current. With no flags the memory is cached, as reading needs.
        let host: *mut c_void = context.with(|| unsafe { query!(cuMemHostAlloc(bytes, 0)) })?;
        Ok(Self { device, host: host.cast() })
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let context = &self.device.queue.context;
        // SAFETY: the memory is ours, and its slot has waited for the last copy.
        let _ = context.with(|| unsafe { call!(cuMemFreeHost(self.host.cast())) });
    }
}

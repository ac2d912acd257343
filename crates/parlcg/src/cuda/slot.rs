//! The buffers through which values reach the host at the speed of the bus.

use std::sync::Arc;

use super::driver::{call, query};
use super::launch::Launcher;
use super::queue::Queue;
use super::resident::{Resident, lock};
use super::{DeviceBuffer, Gpu};
use crate::Result;
use crate::stream::{Plan, Span};

/// Pinning memory takes far longer than filling it, so this many slots are kept for later calls.
const SPARES: usize = 8;

/// Device memory and pinned host memory. Each slot has its own queue, so that one's values are
/// generated while another's are copied.
pub struct Slot {
    gpu: &'static Resident,
    memory: Option<Memory>,
    /// The bytes on their way to the host.
    pending: usize,
    /// The bytes that have arrived.
    filled: usize,
}

#[derive(Debug)]
pub struct Memory {
    device: DeviceBuffer<u8>,
    host: *mut u8,
}

// SAFETY: the host memory belongs to this value alone.
unsafe impl Send for Memory {}

impl Slot {
    /// The bytes in a slot: enough that starting a copy takes a small share of its time.
    pub const BYTES: usize = 8 << 20;

    pub fn new(gpu: &Gpu) -> Result<Self> {
        let gpu = gpu.resident;
        let spare = lock(&gpu.spare_slots).pop();
        Ok(Self {
            gpu,
            memory: Some(spare.map_or_else(|| Memory::new(gpu), Ok)?),
            pending: 0,
            filled: 0,
        })
    }

    /// Starts to generate `span` and copy it to the host.
    pub fn start(&mut self, plan: &Plan, span: Span) -> Result<()> {
        let bytes = span.count as usize * plan.value_size();
        assert!(bytes <= Self::BYTES);
        (self.pending, self.filled) = (0, 0);
        let Memory { device, host } = self.memory();
        // SAFETY: both buffers hold the values. The host's shows none until `finish` has waited.
        unsafe {
            Launcher { gpu: self.gpu, queue: device.queue.handle }.fill(
                plan,
                span,
                device.address,
            )?;
            device.queue.start_download(device.address, *host, bytes)?;
        }
        self.pending = bytes;
        Ok(())
    }

    /// Waits for the values.
    pub fn finish(&mut self) -> Result<()> {
        self.memory().device.queue.synchronize()?;
        self.filled = self.pending;
        Ok(())
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the copy has written these bytes, and starting another needs `&mut self`.
        unsafe { std::slice::from_raw_parts(self.memory().host, self.filled) }
    }

    fn memory(&self) -> &Memory {
        self.memory.as_ref().expect("only dropping a slot takes its memory")
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let idle =
            |it: &Memory| self.pending == self.filled || it.device.queue.synchronize().is_ok();
        let sound = self.memory.take().filter(idle);
        let mut spares = lock(&self.gpu.spare_slots);
        if spares.len() < SPARES {
            spares.extend(sound);
        }
    }
}

impl Memory {
    fn new(gpu: &Resident) -> Result<Self> {
        let context = gpu.queue.context;
        // SAFETY: any bits are valid bytes. With no flags the host memory is cached, as reading needs.
        unsafe {
            let device = DeviceBuffer::uninitialized(&Arc::new(Queue::new(context)?), Slot::BYTES)?;
            let host: *mut std::ffi::c_void =
                context.with(|| query!(cuMemHostAlloc(Slot::BYTES, 0)))?;
            Ok(Self { device, host: host.cast() })
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: the memory is ours, and its slot has waited for the last copy.
        let _ =
            self.device.queue.context.with(|| unsafe { call!(cuMemFreeHost(self.host.cast())) });
    }
}

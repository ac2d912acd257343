//! Device memory, pinned memory, and copies between them and the host.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::gpu::{GPUS, Gpu};
use super::registry::new_handle;
use super::{Code, Status, cues, demand, misuse};

pub struct Block {
    id: u64,
    len: usize,
    bytes: Mutex<Vec<u8>>,
}

/// Only the caller and queued copies touch it, through pointers.
pub struct Pinned(Vec<u128>);

/// Device memory from some address to the end of its block, which it keeps in use.
pub struct Region {
    block: Arc<Block>,
    offset: usize,
}

impl Region {
    pub fn len(&self) -> usize {
        self.block.len - self.offset
    }

    pub fn with<R>(&self, body: impl FnOnce(&mut [u8]) -> R) -> R {
        body(&mut self.block.bytes.lock().unwrap()[self.offset..])
    }

    /// A copy, as 64-bit words.
    pub fn words(&self) -> Vec<u64> {
        self.with(|bytes| bytes.as_chunks().0.iter().map(|&it| u64::from_le_bytes(it)).collect())
    }

    /// The `size` bytes at `offset`, which may lie before the region, as a number.
    pub fn load(&self, offset: i64, size: usize) -> u64 {
        let (mut bits, start) = ([0; 8], (self.offset as i64 + offset) as usize);
        bits[..size].copy_from_slice(&self.block.bytes.lock().unwrap()[start..][..size]);
        u64::from_le_bytes(bits)
    }

    /// Stores `items` from the start, as a kernel does.
    pub fn write<T: Copy>(&self, items: &[T]) -> Status {
        let len = size_of_val(items);
        demand!(len <= self.len(), "a kernel wrote {len} bytes where {} fit", self.len());
        // SAFETY: both sides hold `len` bytes, and kernels' results have no padding.
        self.with(|bytes| unsafe { bytes.as_mut_ptr().copy_from(items.as_ptr().cast(), len) });
        Ok(())
    }
}

impl Gpu {
    pub fn free_memory(&self) -> usize {
        cues::available_memory(self).saturating_sub(self.memory.total(|block| block.len))
    }

    pub fn allocate(&self, len: usize) -> Status<u64> {
        demand!(len > 0, "an allocation is empty");
        if len > self.free_memory() {
            return Err(Code::OutOfMemory);
        }
        let with_gap = (len as u64 + 1).next_multiple_of(256);
        let address = self.next_address.fetch_add(with_gap, Ordering::Relaxed);
        Ok(self.memory.insert(address, Block { id: new_handle(), len, bytes: vec![0; len].into() }))
    }

    /// The id of the block at `address`, or 0 if there is none.
    pub fn block_id(&self, address: u64) -> u64 {
        self.memory.around(address, |block| block.len).map_or(0, |(block, _)| block.id)
    }

    pub fn pin(&self, len: usize) -> u64 {
        let mut words = vec![0; len.div_ceil(size_of::<u128>())];
        self.pinned.insert(words.as_mut_ptr() as u64, Pinned(words))
    }

    /// The memory from `address` on, which must be this GPU's and hold at least `len` bytes.
    pub fn region(&self, address: u64, len: usize) -> Status<Region> {
        let found = self.memory.around(address, |block| block.len);
        let foreign = || misuse!("{address:#x} is no memory of cuda:{}", self.ordinal);
        let region = found.map(|(block, offset)| Region { block, offset }).ok_or_else(foreign)?;
        demand!(len <= region.len(), "{len} bytes at {address:#x} run past the end of a block");
        Ok(region)
    }

    /// # Safety
    /// `to` must have room for `len` bytes until the stream is synchronised.
    pub unsafe fn download(&self, to: u64, from: u64, len: usize, stream: u64) -> Status {
        let (region, pinned) = (self.region(from, len)?, self.pinned_at(to, len)?);
        self.enqueue(stream, move || {
            // SAFETY: by the contract.
            region.with(|bytes| unsafe { bytes.as_ptr().copy_to(to as *mut u8, len) });
            drop(pinned);
            Ok(())
        })
    }

    /// The way for a kernel to lower the `u64` at `address`, in pinned memory.
    pub fn error_index(&self, address: u64) -> Status<impl FnOnce(Option<u64>) + use<>> {
        let pinned = self.pinned_for_kernel(address, size_of::<u64>())?;
        Ok(move |position: Option<u64>| {
            let index = address as *mut u64;
            // SAFETY: the memory is held, and the host leaves it alone while the kernel runs.
            unsafe { *index = position.unwrap_or(u64::MAX).min(*index) };
            drop(pinned);
        })
    }

    /// The `len` bytes at `address`, which must be pinned.
    pub fn pinned_for_kernel(&self, address: u64, len: usize) -> Status<Arc<Pinned>> {
        self.pinned_at(address, len)?.ok_or_else(|| misuse!("{address:#x} is not pinned"))
    }

    /// The pinned memory at `address`, unless that is ordinary memory.
    fn pinned_at(&self, address: u64, len: usize) -> Status<Option<Arc<Pinned>>> {
        let size = |pinned: &Pinned| size_of_val(&pinned.0[..]);
        let search = |gpu: &Gpu| Some((gpu.ordinal, gpu.pinned.around(address, size)?));
        let Some((owner, (pinned, offset))) = GPUS.iter().find_map(search) else { return Ok(None) };
        demand!(owner == self.ordinal, "cuda:{} used memory pinned for cuda:{owner}", self.ordinal);
        demand!(offset + len <= size(&pinned), "a copy runs past the end of pinned memory");
        Ok(Some(pinned))
    }
}

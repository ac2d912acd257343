//! Filling from a sampler that rejects, so that few threads wait while others of their warp try again.
//!
//! Each value gets one short attempt. The words of those that fail go on a list in shared memory. When
//! that has one for each thread of the warp, they are made in full.

use core::arch::nvptx;

use parlcg_core::internal::Word;

use super::entry::DeviceMemory;
use super::memory::{read_shared, shared_address, write_shared};
use super::normal::stage;
use super::sampler::{deferring_gap, gap};
use super::{thread, warp};
use crate::{BACKLOG_BYTES, Constants, Sampling, Sink, WARP};

/// An entry is a position and a word.
const ENTRY_BYTES: u32 = 16;

/// A warp's list, and where the values go. All of the warp's threads must use it together.
pub struct Backlog<B> {
    /// What [`stage`] returned.
    staged: u32,
    address: u32,
    len: u32,
    values: DeviceMemory<B>,
    count: u64,
}

impl<B: Word> Backlog<B> {
    /// # Safety
    /// Every thread must start here. The launch must have the shared memory, `sampling` must be its
    /// first parameter, and `values` must have room for `count`.
    #[inline(always)]
    pub unsafe fn new(sampling: &Sampling, values: *mut B, count: u64) -> Self {
        const { assert!(2 * WARP * ENTRY_BYTES * WARP <= BACKLOG_BYTES) };
        // SAFETY: by the contract.
        let (staged, warp) = unsafe {
            (stage(&sampling.normal, Constants::in_ptx().staging), nvptx::_thread_idx_x() / WARP)
        };
        let address =
            shared_address() + sampling.normal.shared_bytes() + warp * 2 * WARP * ENTRY_BYTES;
        Self { staged, address, len: 0, values: DeviceMemory(values), count }
    }

    /// Makes the last values on the list, one for each thread.
    #[inline(always)]
    pub fn work_off(&mut self) {
        let first = self.len.saturating_sub(WARP);
        let own = first + thread() % WARP;
        // SAFETY: the warp is together, and the entry is one that it has written.
        unsafe {
            warp::meet();
            if own < self.len {
                let [position, word] = read_shared(self.address + own * ENTRY_BYTES);
                self.put(position, gap(self.staged, word));
            }
            warp::meet();
        }
        self.len = first;
    }

    #[inline(always)]
    fn put(&mut self, position: u64, value: B) {
        if position < self.count {
            self.values.store(position, value);
        }
    }
}

/// It takes words, not values.
impl<B: Word> Sink<u128> for Backlog<B> {
    #[inline(always)]
    fn store_group(&mut self, position: u64, [word]: [u128; 1]) {
        // SAFETY: the warp is together. Its list has room for twice its threads, and is less than half
        // full.
        unsafe {
            let (is_deferred, answer) = deferring_gap(self.staged, word as u64);
            // A value is stored even if it will be replaced, since memory takes whole sectors fastest.
            self.put(position, B::from_low(answer));
            let deferred = warp::ballot(is_deferred);
            if is_deferred {
                let own = self.len + (deferred & !(u32::MAX << (thread() % WARP))).count_ones();
                write_shared(self.address + own * ENTRY_BYTES, [position, answer]);
            }
            self.len += deferred.count_ones();
        }
        if self.len >= WARP {
            self.work_off();
        }
    }

    #[inline(always)]
    fn store(&mut self, _: u64, _: u128) {
        unreachable!("each word is a whole group")
    }
}

//! Filling from a sampler that rejects, so that few threads wait while others of their warp try again.
//!
//! Each value gets one short attempt. The words of those that fail go on a list in shared memory. When
//! that has one for each thread of the warp, they all get another.

use core::arch::nvptx;

use parlcg_core::internal::Word;

use super::entry::DeviceMemory;
use super::memory::{read_shared, shared_address, write_shared};
use super::normal::stage;
use super::sampler::deferring_gap;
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

    /// Tries the last values on the list again, one for each thread, while it has `fewest` or more.
    #[inline(always)]
    pub fn work_off(&mut self, fewest: u32) {
        while self.len >= fewest {
            let (first, last) = (self.len.saturating_sub(WARP), self.len - 1);
            let own = first + thread() % WARP;
            // SAFETY: the warp is together, and the entry is one that it has written.
            let [position, word] = unsafe {
                warp::meet();
                let entry = read_shared(self.address + own.min(last) * ENTRY_BYTES);
                warp::meet();
                entry
            };
            self.len = first;
            self.make(if own <= last { position } else { u64::MAX }, word, false);
        }
    }

    /// Tries a value, unless its position is past the end, and lists it if that fails.
    #[inline(always)]
    fn make(&mut self, position: u64, word: u64, is_first: bool) {
        // SAFETY: the warp is together. Its list has room for twice its threads, and is less than half
        // full.
        unsafe {
            let (has_failed, answer) = deferring_gap(self.staged, word, is_first);
            // A value is stored even if it will be replaced, since memory takes whole sectors fastest.
            if position < self.count {
                self.values.store(position, B::from_low(answer));
            }
            let is_deferred = has_failed && position < self.count;
            let deferred = warp::ballot(is_deferred);
            if is_deferred {
                let own = self.len + (deferred & !(u32::MAX << (thread() % WARP))).count_ones();
                write_shared(self.address + own * ENTRY_BYTES, [position, answer]);
            }
            self.len += deferred.count_ones();
        }
    }
}

/// It takes words, not values.
impl<B: Word> Sink<u128> for Backlog<B> {
    #[inline(always)]
    fn store_group(&mut self, position: u64, [word]: [u128; 1]) {
        self.make(position, word as u64, true);
        self.work_off(WARP);
    }

    #[inline(always)]
    fn store(&mut self, _: u64, _: u128) {
        unreachable!("each word is a whole group")
    }
}

//! The tables of the distributions that a GPU has lately used.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use parlcg_core::internal::rejection::Recipe;

use super::counts::TabledCounts;
use crate::Result;
use crate::cuda::driver::{Allocation, Queue, call};
use crate::lock::lock;

/// The tables that are kept.
const KEPT: usize = 8;

/// A table, and its copy on a GPU.
#[derive(Debug)]
pub struct DeviceTable {
    contents: Contents,
    memory: Allocation,
}

#[derive(Debug, PartialEq)]
enum Contents {
    Words(Arc<Vec<u64>>),
    Counts(Recipe),
}

/// The most recently used is first.
#[derive(Debug, Default)]
pub struct Tables(Mutex<VecDeque<Arc<DeviceTable>>>);

impl Tables {
    /// The copy of `words`. A new one is uploaded through `queue`.
    pub fn copy_of(&self, words: &Arc<Vec<u64>>, queue: &Arc<Queue>) -> Result<Arc<DeviceTable>> {
        self.find(Contents::Words(words.clone()), || Allocation::copy_of(queue, words))
    }

    /// The same for the table of `counts`, which is worked out only if it is new.
    pub fn of_counts(&self, counts: &TabledCounts, queue: &Arc<Queue>) -> Result<Arc<DeviceTable>> {
        self.find(Contents::Counts(counts.recipe), || Allocation::copy_of(queue, &counts.table()))
    }

    fn find(
        &self,
        contents: Contents,
        upload: impl FnOnce() -> Result<Allocation>,
    ) -> Result<Arc<DeviceTable>> {
        let mut kept = lock(&self.0);
        let table =
            match kept.iter().position(|it| it.contents == contents).and_then(|at| kept.remove(at))
            {
                Some(table) => table,
                None => Arc::new(DeviceTable { contents, memory: upload()? }),
            };
        kept.push_front(table.clone());
        kept.truncate(KEPT);
        Ok(table)
    }
}

impl DeviceTable {
    pub fn address(&self) -> u64 {
        self.memory.address
    }
}

impl Drop for DeviceTable {
    fn drop(&mut self) {
        // SAFETY: the context is current. Work on any of its streams may still read the table.
        let _ = self.memory.queue.context.with(|| unsafe { call!(cuCtxSynchronize()) });
    }
}

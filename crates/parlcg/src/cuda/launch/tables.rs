//! The tables of the distributions that a GPU has lately used.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use parlcg_core::internal::rejection::Recipe;

use super::counts;
use crate::Result;
use crate::cuda::driver::{Allocation, Queue, call};
use crate::lock::lock;

/// The tables of weights that are kept.
const KEPT: usize = 8;
/// Freeing a table waits for the whole GPU. So those of counts stay until they have this many bytes, and
/// then all go at once.
const MOST_FOR_COUNTS: usize = 32 << 20;

/// A table's copy on a GPU.
#[derive(Debug)]
pub struct DeviceTable(Allocation);

/// Tables, each with what it was made from. The newest is first.
type Kept<T> = Mutex<VecDeque<(T, Arc<DeviceTable>)>>;

#[derive(Debug, Default)]
pub struct Tables {
    weights: Kept<Arc<Vec<u64>>>,
    counts: Kept<Recipe>,
}

impl Tables {
    /// The copy of `words`. A new one is uploaded through `queue`.
    pub fn copy_of(&self, words: &Arc<Vec<u64>>, queue: &Arc<Queue>) -> Result<Arc<DeviceTable>> {
        let mut kept = lock(&self.weights);
        let entry = match kept.iter().position(|it| it.0 == *words).and_then(|at| kept.remove(at)) {
            Some(entry) => entry,
            None => (words.clone(), DeviceTable::new(words, queue)?),
        };
        kept.push_front(entry);
        kept.truncate(KEPT);
        Ok(kept[0].1.clone())
    }

    /// The same for the table of counts for `recipe`, which is worked out only if it is new.
    pub fn of_counts(&self, recipe: Recipe, queue: &Arc<Queue>) -> Result<Arc<DeviceTable>> {
        let mut kept = lock(&self.counts);
        if let Some((_, table)) = kept.iter().find(|it| it.0 == recipe) {
            return Ok(table.clone());
        }
        if kept.iter().map(|it| it.1.0.bytes).sum::<usize>() >= MOST_FOR_COUNTS {
            kept.clear();
        }
        kept.push_front((recipe, DeviceTable::new(&counts::table(recipe), queue)?));
        Ok(kept[0].1.clone())
    }
}

impl DeviceTable {
    fn new(words: &[u64], queue: &Arc<Queue>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self(Allocation::copy_of(queue, words)?)))
    }

    pub fn address(&self) -> u64 {
        self.0.address
    }
}

impl Drop for DeviceTable {
    fn drop(&mut self) {
        // SAFETY: the context is current. Work on any of its streams may still read the table.
        let _ = self.0.queue.context.with(|| unsafe { call!(cuCtxSynchronize()) });
    }
}

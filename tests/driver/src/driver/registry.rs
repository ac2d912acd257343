//! The things of one kind that a context owns.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::{Status, demand, misuse};
use crate::{Event, Resource};

/// A handle that is stale or another context's is simply not here.
pub struct Registry<T> {
    kind: Resource,
    entries: Mutex<BTreeMap<u64, Arc<T>>>,
}

/// A handle or id that has never been used.
pub fn new_handle() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1 << 61);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<T> Registry<T> {
    pub fn new(kind: Resource) -> Self {
        Self { kind, entries: Mutex::default() }
    }

    pub fn insert(&self, handle: u64, entry: T) -> u64 {
        Event::Acquired(self.kind).record();
        self.entries.lock().unwrap().insert(handle, Arc::new(entry));
        handle
    }

    pub fn get(&self, handle: u64) -> Status<Arc<T>> {
        let entry = self.entries.lock().unwrap().get(&handle).cloned();
        entry.ok_or_else(|| misuse!("{handle:#x} is no {:?} of the current context", self.kind))
    }

    /// The entry that spans `address`, and the offset in it.
    pub fn around(&self, address: u64, len: impl Fn(&T) -> usize) -> Option<(Arc<T>, usize)> {
        let entries = self.entries.lock().unwrap();
        let (start, entry) = entries.range(..=address).next_back()?;
        let offset = (address - start) as usize;
        (offset <= len(entry)).then(|| (entry.clone(), offset))
    }

    pub fn handles(&self) -> Vec<u64> {
        self.entries.lock().unwrap().keys().copied().collect()
    }

    pub fn total(&self, len: impl Fn(&T) -> usize) -> usize {
        self.entries.lock().unwrap().values().map(|it| len(it)).sum()
    }

    pub fn clear(&self) {
        let entries = std::mem::take(&mut *self.entries.lock().unwrap());
        entries.values().for_each(|_| Event::Released(self.kind).record());
    }

    /// Queued work shares what it uses, and must be done first unless it has been `abandoned`.
    pub fn remove(&self, handle: u64, abandoned: bool) -> Status {
        let entry = self.get(handle)?;
        self.entries.lock().unwrap().remove(&handle);
        Event::Released(self.kind).record();
        let is_idle = abandoned || Arc::strong_count(&entry) == 1;
        demand!(is_idle, "{:?} was given back while queued work uses it", self.kind);
        Ok(())
    }
}

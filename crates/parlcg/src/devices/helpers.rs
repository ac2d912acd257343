//! Threads that stand by for a caller's next job. A time-step loop has far too many to start threads
//! for each.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{hint, mem, process};

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

use crate::{Cpu, Error, Result};

/// Going to sleep and waking takes about this long, so a thread first watches for what it awaits.
const WATCH: Duration = Duration::from_micros(100);

struct Helpers {
    /// Only dropping takes it.
    pool: Option<ThreadPool>,
    process: u32,
    /// Whether each is watching for its next job.
    watching: Arc<[AtomicBool]>,
}

// They are taken while in use, so a job within a job gets others.
thread_local!(static STANDING_BY: Cell<Option<Helpers>> = const { Cell::new(None) });

/// Calls `serve` with each number below `threads`, all at once: with 0 on this thread.
pub fn on_threads(threads: usize, serve: impl Fn(usize) + Sync) -> Result<()> {
    let (helpers, ended) = (Helpers::take(threads - 1)?, AtomicUsize::new(0));
    let pool = helpers.pool.as_ref().expect("it has not been dropped");
    // A thread that watches must not keep another from its core.
    let may_watch = threads <= Cpu::new().threads();
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, helper| {
            serve(1 + helper.index());
            ended.fetch_add(1, Relaxed);
        });
        if may_watch && !helpers.watching.iter().all(|it| it.load(Relaxed)) {
            let watching = helpers.watching.clone();
            pool.spawn_broadcast(move |helper| watch_for_jobs(&watching[helper.index()]));
        }
        serve(0);
        if may_watch && watch(WATCH, || ended.load(Relaxed) == threads - 1) {
            // The last has yet to tell the scope, which would put this thread to sleep.
            (0..16).for_each(|_| hint::spin_loop());
        }
    });
    // A thread that is ending keeps none.
    let _ = STANDING_BY.try_with(|place| place.set(Some(helpers)));
    Ok(())
}

/// Does this helper's jobs as they come, until none has for a while.
fn watch_for_jobs(is_watching: &AtomicBool) {
    // One of those jobs may be this one, sent again for another helper's sake.
    if !is_watching.swap(true, Relaxed) {
        while watch(WATCH, || rayon_core::yield_local() == Some(Yield::Executed)) {}
        is_watching.store(false, Relaxed);
    }
}

/// Keeps the core until something has come, for at most `patience`. Returns whether it came.
pub fn watch(patience: Duration, has_come: impl Fn() -> bool) -> bool {
    let since = Instant::now();
    while since.elapsed() < patience {
        if has_come() {
            return true;
        }
        hint::spin_loop();
    }
    false
}

impl Helpers {
    fn take(count: usize) -> Result<Self> {
        let process = process::id();
        let fits = |it: &Self| {
            it.process == process && it.pool.iter().all(|it| it.current_num_threads() == count)
        };
        if let Some(helpers) = STANDING_BY.try_with(Cell::take).ok().flatten().filter(fits) {
            return Ok(helpers);
        }
        let pool = ThreadPoolBuilder::new().num_threads(count).thread_name(|_| "parlcg cpu".into());
        let pool = Some(pool.build().map_err(Error::no_thread)?);
        Ok(Self { pool, process, watching: (0..count).map(|_| false.into()).collect() })
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        // A forked child has none of its parent's threads, and their locks may be held.
        if self.process != process::id() {
            mem::forget(self.pool.take());
        }
    }
}

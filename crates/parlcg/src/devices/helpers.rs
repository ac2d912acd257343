//! Threads that stand by for a caller's next job. A time-step loop has far too many to start threads
//! for each.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{hint, mem, process};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::{Cpu, Error, Result};

/// Going to sleep and waking takes about this long, so a thread first watches for what it awaits.
const WATCH: Duration = Duration::from_micros(100);

struct Helpers {
    /// Only dropping takes it.
    pool: Option<ThreadPool>,
    process: u32,
    jobs: Arc<AtomicUsize>,
}

// They are taken while in use, so a job within a job gets others.
thread_local!(static STANDING_BY: Cell<Option<Helpers>> = const { Cell::new(None) });

/// Calls `serve` with each number below `threads`, all at once: with 0 on this thread.
pub fn on_threads(threads: usize, serve: impl Fn(usize) + Sync) -> Result<()> {
    let (helpers, ended) = (Helpers::take(threads - 1)?, AtomicUsize::new(0));
    let pool = helpers.pool.as_ref().expect("it has not been dropped");
    // A thread that watches must not keep another from its core.
    let patience = if threads <= Cpu::new().threads() { WATCH } else { Duration::ZERO };
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, helper| {
            serve(1 + helper.index());
            ended.fetch_add(1, Relaxed);
        });
        let (jobs, this) = (helpers.jobs.clone(), helpers.jobs.fetch_add(1, Relaxed) + 1);
        pool.spawn_broadcast(move |_| watch(patience, || jobs.load(Relaxed) != this));
        serve(0);
        watch(patience, || ended.load(Relaxed) == threads - 1);
        // The last has yet to tell the scope, which would put this thread to sleep.
        (0..16).for_each(|_| hint::spin_loop());
    });
    // A thread that is ending keeps none.
    let _ = STANDING_BY.try_with(|place| place.set(Some(helpers)));
    Ok(())
}

fn watch(patience: Duration, has_come: impl Fn() -> bool) {
    let since = Instant::now();
    while !has_come() && since.elapsed() < patience {
        hint::spin_loop();
    }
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
        Ok(Self { pool, process, jobs: Arc::default() })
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

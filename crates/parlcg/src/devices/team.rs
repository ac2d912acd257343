//! Threads that stand by for the next `split` on the CPU. A time-step loop makes that call far too
//! often to start threads each time, or to share one queue among them.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{hint, mem, panic, process};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::crew::Worker;
use super::part::Part;
use crate::lock::lock;
use crate::{Error, Result};

/// Going to sleep and waking takes about this long, so the caller first watches for the others.
const WATCH: Duration = Duration::from_micros(100);

/// The threads that help one caller, and the process that started them.
struct Helpers(Option<ThreadPool>, u32);

thread_local!(static STANDING_BY: Cell<Option<Helpers>> = const { Cell::new(None) });

impl Helpers {
    /// They are taken while in use, so a `split` within a `split` gets others.
    fn take(count: usize) -> Result<Self> {
        let fits = |Self(pool, process): &Self| {
            *process == process::id()
                && pool.as_ref().is_some_and(|it| it.current_num_threads() == count)
        };
        if let Some(helpers) = STANDING_BY.try_with(Cell::take).ok().flatten().filter(fits) {
            return Ok(helpers);
        }
        let pool = ThreadPoolBuilder::new().num_threads(count).thread_name(|_| "parlcg cpu".into());
        Ok(Self(Some(pool.build().map_err(Error::no_thread)?), process::id()))
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        // A forked child has none of its parent's threads, and their locks may be held.
        if self.1 != process::id() {
            mem::forget(self.0.take());
        }
    }
}

/// A worker's equal share of a job, alone in its cache lines. It takes from the others' once its own
/// is done, but never their first parts, so that every worker takes part.
#[repr(align(128))]
struct Share<'a, O, S> {
    first: Mutex<Option<Part<'a, O>>>,
    rest: Mutex<Part<'a, O>>,
    outcome: Mutex<Option<std::thread::Result<Result<S>>>>,
}

/// [`Devices::run`](super::Devices::run) for two or more `workers` on the CPU, of which the caller is
/// one. The job has an item for each.
pub fn run<O: Send, S: Send>(
    mut job: Part<O>,
    (workers, part_len): (usize, u64),
    init: impl Fn(&Worker) -> Result<S> + Sync,
    work: impl Fn(&mut S, &mut Part<O>) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let deal = |left: usize| {
        let mut rest = job.take(job.len() / left as u64).expect("there is an item for each");
        Share { first: rest.take(part_len).into(), rest: rest.into(), outcome: None.into() }
    };
    let shares = Vec::from_iter((1..=workers).rev().map(deal));
    let (is_halted, ended) = (AtomicBool::new(false), AtomicUsize::new(0));
    let take_parts = |seat: usize| {
        let (mut state, first) = (init(&Worker::CPU)?, lock(&shares[seat].first).take());
        let (before, after) = shares.split_at(seat);
        let others = after
            .iter()
            .chain(before)
            .flat_map(|share| std::iter::from_fn(|| lock(&share.rest).take(part_len)));
        let mut parts =
            first.into_iter().chain(others).take_while(|_| !is_halted.load(Ordering::Relaxed));
        parts.try_for_each(|mut part| work(&mut state, &mut part)).map(|()| state)
    };
    let serve = |seat: usize| {
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| take_parts(seat)));
        if !matches!(outcome, Ok(Ok(_))) {
            is_halted.store(true, Ordering::Relaxed);
        }
        *lock(&shares[seat].outcome) = Some(outcome);
        ended.fetch_add(1, Ordering::Relaxed);
    };

    let helpers = Helpers::take(workers - 1)?;
    helpers.0.as_ref().expect("only dropping takes it").in_place_scope(|scope| {
        scope.spawn_broadcast(|_, helper| serve(1 + helper.index()));
        serve(0);
        let since = Instant::now();
        while ended.load(Ordering::Relaxed) < workers && since.elapsed() < WATCH {
            hint::spin_loop();
        }
        // The last has yet to tell the scope, which would put this thread to sleep.
        (0..16).for_each(|_| hint::spin_loop());
    });
    // A thread that is ending keeps none.
    let _ = STANDING_BY.try_with(|place| place.set(Some(helpers)));

    let outcomes = shares.iter().filter_map(|share| lock(&share.outcome).take());
    let outcomes: std::thread::Result<Vec<_>> = outcomes.collect();
    outcomes.unwrap_or_else(|payload| panic::resume_unwind(payload)).into_iter().collect()
}

//! Sharing a `split` among the CPU's threads. Its parts can be so quick that one queue would be
//! the slowest thing in it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{iter, panic, thread};

use crossbeam_utils::CachePadded;

use super::crew::Worker;
use super::helpers::{on_threads, watch};
use super::part::Part;
use crate::Result;
use crate::lock::lock;

/// Taking parts from other workers costs about this, so one that is done first waits as long for them.
const WORTH_HELPING: Duration = Duration::from_micros(10);

/// A worker's equal share of a job. It takes from the others' once its own is done, but never their
/// first parts, so that every worker takes part.
struct Share<'a, O, S> {
    first: Mutex<Option<Part<'a, O>>>,
    rest: Mutex<Part<'a, O>>,
    outcome: Mutex<Option<thread::Result<Result<S>>>>,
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
    let shares = Vec::from_iter((1..=workers).rev().map(deal).map(CachePadded::new));
    let (still_at_own, is_halted) =
        (CachePadded::new(AtomicUsize::new(workers)), AtomicBool::new(false));
    let take_parts = |seat: usize| {
        let (mut state, own) = (init(&Worker::CPU)?, &shares[seat]);
        let mut work_through = |parts: &mut dyn Iterator<Item = Part<O>>| {
            let mut parts = parts.take_while(|_| !is_halted.load(Relaxed));
            parts.try_for_each(|mut part| work(&mut state, &mut part))
        };
        let first = lock(&own.first).take().into_iter();
        work_through(&mut first.chain(iter::from_fn(|| lock(&own.rest).take(part_len))))?;
        still_at_own.fetch_sub(1, Relaxed);
        if !watch(WORTH_HELPING, || still_at_own.load(Relaxed) == 0) {
            for other in shares[seat + 1..].iter().chain(&shares[..seat]) {
                // A share that is locked is being seen to.
                work_through(&mut iter::from_fn(|| other.rest.try_lock().ok()?.take(part_len)))?;
            }
        }
        Ok(state)
    };
    on_threads(workers, |seat| {
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| take_parts(seat)));
        if !matches!(outcome, Ok(Ok(_))) {
            is_halted.store(true, Relaxed);
        }
        *lock(&shares[seat].outcome) = Some(outcome);
    })?;
    let outcomes = shares.iter().filter_map(|share| lock(&share.outcome).take());
    let outcomes: thread::Result<Vec<_>> = outcomes.collect();
    outcomes.unwrap_or_else(|payload| panic::resume_unwind(payload)).into_iter().collect()
}

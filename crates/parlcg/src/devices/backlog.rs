//! What is left of a job.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::{mem, panic};

use super::part::Part;
use crate::lock::lock;
use crate::{Device, Error};

/// The queue from which workers take parts, always the earliest first.
pub struct Backlog<'a, O>(Mutex<State<'a, O>>);

struct State<'a, O> {
    /// In the order of their items. There are several only after some were given back.
    parts: VecDeque<Part<'a, O>>,
    is_halted: bool,
    /// The GPUs that have failed since the last [`Backlog::resume`].
    losses: Vec<(Device, Error)>,
}

impl<'a, O> Backlog<'a, O> {
    pub fn new(job: Part<'a, O>) -> Self {
        Self(Mutex::new(State { parts: [job].into(), is_halted: false, losses: Vec::new() }))
    }

    /// The items that are left.
    pub fn len(&self) -> u64 {
        lock(&self.0).parts.iter().map(Part::len).sum()
    }

    /// The part that was `dealt` to a worker, or else one of up to `len` items.
    pub fn take(&self, dealt: &mut Option<Part<'a, O>>, len: u64) -> Option<Part<'a, O>> {
        let mut state = lock(&self.0);
        if state.is_halted {
            return None;
        }
        dealt.take().or_else(|| state.parts.iter_mut().find_map(|it| it.take(len)))
    }

    /// Takes back parts that were not done.
    pub fn give_back(&self, unfinished: impl IntoIterator<Item = Part<'a, O>>) {
        for part in unfinished {
            let parts = &mut lock(&self.0).parts;
            parts.insert(parts.partition_point(|it| it.items.start < part.items.start), part);
        }
    }

    /// Notes that the halt is because `device` has failed, and that others are to take its place.
    pub fn lose(&self, device: Device, error: Error) {
        lock(&self.0).losses.push((device, error));
    }

    /// Ends a halt, once all workers have stopped, and returns the losses that caused it.
    pub fn resume(&self) -> Vec<(Device, Error)> {
        let mut state = lock(&self.0);
        state.is_halted = false;
        mem::take(&mut state.losses)
    }

    /// Runs `body`. If that fails or panics, every worker stops after the parts that it has under way.
    pub fn guard<R, E>(&self, body: impl FnOnce() -> Result<R, E>) -> Result<R, E> {
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(body));
        if !matches!(outcome, Ok(Ok(_))) {
            lock(&self.0).is_halted = true;
        }
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

//! Choosing devices where the caller has left that open.

use std::thread::{self, ScopedJoinHandle};
use std::{io, panic};

use super::list::{Devices, Request};
use crate::{Device, Error, Gpu, Result};

/// About what a core makes while a GPU starts.
const WORTH_A_GPU: u64 = 1 << 29;
/// A GPU does not repay copying sums of fewer terms.
const TERMS_FOR_A_GPU: u64 = 16;

impl Devices {
    /// These devices, for a job whose values go to host memory. A few cores write that as fast as
    /// a GPU can.
    pub(super) fn for_host(&self) -> Self {
        self.for_job(0, 0)
    }

    /// These devices, for a job that makes `values` values in `room` bytes of a GPU, and copies few.
    pub(super) fn for_job(&self, values: u64, room: usize) -> Self {
        match self.list.is_empty() {
            true => self.those_that_work(0..self.gpus_worth_starting(values), room),
            false => self.clone(),
        }
    }

    /// These devices, for `count` sums of `terms` terms, in one call or in many.
    #[doc(hidden)]
    #[must_use]
    pub fn for_sums(&self, terms: u64, count: u64) -> Self {
        self.for_job(if terms < TERMS_FOR_A_GPU { 0 } else { terms.saturating_mul(count) }, 0)
    }

    /// These devices, for process `rank` of the `ranks` on this machine, which makes `values`
    /// values. GPUs that were not named are dealt to the processes in turn, at least `granted` each.
    #[doc(hidden)]
    pub fn for_rank(
        &self,
        (rank, ranks): (usize, Option<usize>),
        granted: usize,
        values: u64,
    ) -> Result<Self> {
        let asked = match self.request {
            Request::Auto => self.gpus_worth_starting(values),
            Request::All | Request::Counted => self.gpus().count(),
            Request::Named => 0,
        };
        if asked == 0 {
            return Ok(self.clone());
        }
        let each = match self.request {
            Request::Counted => asked,
            _ => ranks.map_or(0, |ranks| asked / ranks).max(granted).clamp(1, asked),
        };
        let present = Gpu::count()?;
        let own = (0..each).map(|it| (rank % present * each + it) % present);
        Ok(match self.request {
            Request::Auto => self.those_that_work(own, 0),
            _ => Self { list: own.map(Device::Gpu).collect(), ..self.clone() },
        })
    }

    /// A small job never loads the driver.
    fn gpus_worth_starting(&self, values: u64) -> usize {
        let is_long = values / self.cpu.threads() as u64 > WORTH_A_GPU;
        let count = if is_long { Gpu::count() } else { Ok(0) };
        count.inspect_err(|error| self.warn(None, error)).unwrap_or(0)
    }

    /// Those of `ordinals` that work and have `room` bytes free, or the CPU if none does.
    fn those_that_work(&self, ordinals: impl Iterator<Item = usize>, room: usize) -> Self {
        let chosen = Self { list: ordinals.map(Device::Gpu).collect(), ..self.clone() };
        // Each takes a quarter of a second to start.
        let losses = thread::scope(|scope| {
            let start = |ordinal| {
                let check = move || Gpu::open(ordinal)?.check_room(room);
                (Device::Gpu(ordinal), thread::Builder::new().spawn_scoped(scope, check))
            };
            let loss = |(device, thread): (_, io::Result<ScopedJoinHandle<_>>)| {
                let outcome =
                    thread.map_err(|it| Error::no_thread(it).about(device)).and_then(|thread| {
                        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
                    });
                outcome.err().map(|error| (device, error))
            };
            chosen.gpus().map(start).collect::<Vec<_>>().into_iter().filter_map(loss).collect()
        });
        chosen.without(losses)
    }
}

//! Choosing devices where the caller has left that open.

use super::list::{Devices, Request};
use crate::{Device, Gpu, Result};

/// About what a core makes while a GPU starts.
const WORTH_A_GPU: u64 = 1 << 29;
/// A GPU does not repay copying sums of fewer terms.
const TERMS_FOR_A_GPU: u64 = 16;

impl Devices {
    /// These devices, for a job whose values go to host memory. A few cores write that as fast as
    /// a GPU can.
    pub(super) fn for_host(&self) -> Self {
        self.for_job(0)
    }

    /// These devices, for a job that makes `values` values and copies few.
    pub(super) fn for_job(&self, values: u64) -> Self {
        match self.list.is_empty() {
            true => self.those_that_start(0..self.gpus_worth_starting(values)),
            false => self.clone(),
        }
    }

    /// These devices, for `count` sums of `terms` terms, in one call or in many.
    #[doc(hidden)]
    #[must_use]
    pub fn for_sums(&self, terms: u64, count: u64) -> Self {
        self.for_job(if terms < TERMS_FOR_A_GPU { 0 } else { terms.saturating_mul(count) })
    }

    /// These devices, for process `rank` of the `ranks` on this machine, which makes `values`
    /// values. GPUs that were not named are dealt to the processes in turn.
    #[doc(hidden)]
    pub fn for_rank(&self, rank: usize, ranks: Option<usize>, values: u64) -> Result<Self> {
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
            _ => ranks.map_or(1, |ranks| (asked / ranks).max(1)),
        };
        let present = Gpu::count()?;
        let own = (0..each).map(|it| (rank % present * each + it) % present);
        Ok(match self.request {
            Request::Auto => self.those_that_start(own),
            _ => Self { list: own.map(Device::Gpu).collect(), ..self.clone() },
        })
    }

    /// A small job never loads the driver.
    fn gpus_worth_starting(&self, values: u64) -> usize {
        let is_long = values / self.cpu.threads() as u64 > WORTH_A_GPU;
        if is_long { Gpu::count().unwrap_or(0) } else { 0 }
    }

    /// Those of `ordinals` that start, or the CPU if none does.
    fn those_that_start(&self, ordinals: impl Iterator<Item = usize>) -> Self {
        // Each takes a quarter of a second.
        let started: Vec<_> = std::thread::scope(|scope| {
            let start = |ordinal| scope.spawn(move || Gpu::open(ordinal).map(|_| ordinal));
            let starting: Vec<_> = ordinals.map(start).collect();
            starting.into_iter().filter_map(|it| it.join().ok()?.ok()).map(Device::Gpu).collect()
        });
        Self { list: if started.is_empty() { vec![Device::Cpu] } else { started }, ..self.clone() }
    }
}

//! Threads that take the parts of a job from one queue, and the loop that each runs.

use std::collections::VecDeque;
use std::{iter, panic, thread};

use super::backlog::Backlog;
use super::list::Devices;
use super::part::{Grain, Part};
use crate::backend::Backend;
use crate::{Device, Error, Gpu, Result};

/// One of the threads that share a job, with its device selected.
#[derive(Debug)]
pub struct Worker {
    gpu: Option<Gpu>,
}

impl Worker {
    pub(super) const CPU: Self = Self { gpu: None };

    /// The worker's GPU, with a CUDA stream of its own; `None` on the CPU.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    /// The worker's device.
    pub fn device(&self) -> Device {
        self.gpu().map_or(Device::Cpu, |gpu| Device::Gpu(gpu.ordinal()))
    }
}

/// What one worker does with the parts that it takes. They are committed in the order begun.
pub trait Task<O> {
    /// What the worker has to show at the end.
    type Yield;

    /// Whether to begin another part now, with so many under way. With none, no means to stop.
    fn wants_part(&mut self, _: &Backend, under_way: usize) -> bool {
        under_way == 0
    }

    /// Does the part, or starts to.
    fn begin(&mut self, backend: &mut Backend, part: &mut Part<O>) -> Result<()>;

    /// Completes the oldest part that is under way.
    fn commit(&mut self, _: &Part<O>) -> Result<()> {
        Ok(())
    }

    fn end(self) -> Self::Yield;
}

/// A task that does each part at once, by a closure with a state.
struct Stepping<S, F>(S, F);

impl<O, S, F: Fn(&mut S, &mut Backend, &mut Part<O>) -> Result<()>> Task<O> for Stepping<S, F> {
    type Yield = S;

    fn begin(&mut self, backend: &mut Backend, part: &mut Part<O>) -> Result<()> {
        self.1(&mut self.0, backend, part)
    }

    fn end(self) -> S {
        self.0
    }
}

/// A worker's place in a job.
struct Seat<'a, O> {
    device: Device,
    part_len: u64,
    /// Dealt in advance, so that every device takes part however slowly it starts.
    first: Option<Part<'a, O>>,
    under_way: VecDeque<Part<'a, O>>,
}

impl<'a, O> Seat<'a, O> {
    fn new((device, part_len): (Device, u64), first: Option<Part<'a, O>>) -> Self {
        Self { device, part_len, first, under_way: VecDeque::new() }
    }

    /// The splitter's loop: takes a part, has it done, and commits it.
    fn take_parts(
        &mut self,
        backlog: &Backlog<'a, O>,
        backend: &mut Backend,
        task: &mut impl Task<O>,
    ) -> Result<()> {
        loop {
            while task.wants_part(backend, self.under_way.len())
                && let Some(mut part) = backlog.take(&mut self.first, self.part_len)
            {
                let begun = task.begin(backend, &mut part);
                self.under_way.push_back(part);
                begun?;
            }
            let Some(oldest) = self.under_way.front() else { return backend.wait() };
            task.commit(oldest)?;
            self.under_way.pop_front();
        }
    }
}

impl Devices {
    /// Has `work` done for each part of `job`, with a state from `init` for each worker. Workers
    /// have threads of their own, but a lone one uses the caller's.
    ///
    /// A part for which `work` fails may be redone, so it must then have left the state as it was.
    pub(super) fn run<O: Send, S: Send>(
        &self,
        job: Part<O>,
        grain: Grain,
        init: impl Fn(&Worker) -> Result<S> + Sync,
        work: impl Fn(&mut S, &mut Backend, &mut Part<O>) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let new_task = |worker: &Worker| Ok(Stepping(init(worker)?, &work));
        self.until_done(job, |devices, backlog| match devices.seats(backlog.len(), grain)[..] {
            [seat] => devices.serve(Seat::new(seat, None), backlog, new_task).map(Vec::from_iter),
            _ => devices.run_beside(backlog, grain, || &new_task, || Ok(())),
        })
    }

    /// [`Devices::run`], for a job whose workers have no state.
    pub(super) fn for_each_part<O: Send>(
        &self,
        job: Part<O>,
        grain: Grain,
        work: impl Fn(&mut Backend, &mut Part<O>) -> Result<()> + Sync,
    ) -> Result<()> {
        self.run(job, grain, |_| Ok(()), |(), backend, part| work(backend, part)).map(drop)
    }

    /// Runs one crew, with a task for each worker, and meanwhile `own_work` on the caller's thread.
    ///
    /// `for_worker` gives each a closure that makes its task on its own thread. Every such closure
    /// is dropped by the time that its worker ends, even if it was never called.
    pub(super) fn run_beside<'a, O: Send, T: Task<O, Yield: Send>, E: From<Error>, N>(
        &self,
        backlog: &Backlog<'a, O>,
        grain: Grain,
        mut for_worker: impl FnMut() -> N,
        own_work: impl FnOnce() -> Result<(), E>,
    ) -> Result<Vec<T::Yield>, E>
    where
        N: FnOnce(&Worker) -> Result<T> + Send,
    {
        let deal = |seat @ (_, part_len)| {
            Some((Seat::new(seat, Some(backlog.take(&mut None, part_len)?)), for_worker()))
        };
        let dealt: Vec<_> = self.seats(backlog.len(), grain).into_iter().map_while(deal).collect();
        drop(for_worker);
        thread::scope(|scope| {
            let start_worker = |(seat, new_task): (Seat<'a, O>, N)| {
                let thread = thread::Builder::new().name(format!("parlcg {}", seat.device));
                thread.spawn_scoped(scope, move || self.serve(seat, backlog, new_task))
            };
            let threads = backlog.guard(|| dealt.into_iter().map(start_worker).collect());
            let threads: Vec<_> = threads.map_err(|it: std::io::Error| Error::no_thread(it))?;
            let own = backlog.guard(own_work);
            let ended: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
            let ended: thread::Result<Vec<_>> = ended.into_iter().collect();
            let results = ended.unwrap_or_else(|payload| panic::resume_unwind(payload));
            own.and_then(|()| {
                Ok(results.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?)
            })
        })
    }

    /// Selects a device on this thread, and has it do parts until none is left or the crew halts.
    /// A GPU that does not start has no yield.
    fn serve<'a, O, T: Task<O>>(
        &self,
        mut seat: Seat<'a, O>,
        backlog: &Backlog<'a, O>,
        new_task: impl FnOnce(&Worker) -> Result<T>,
    ) -> Result<Option<T::Yield>> {
        let (device, mut backend, mut task) = (seat.device, None, None);
        let outcome = backlog.guard(|| {
            let backend = backend.insert(Backend::open(device, self.cpu)?);
            new_task(&Worker { gpu: backend.gpu().cloned() })
                .and_then(|new| seat.take_parts(backlog, backend, task.insert(new)))
                .map_err(|error| error.about(device))
        });
        backlog.give_back(seat.under_way.into_iter().chain(seat.first));
        outcome.or_else(|error| self.survive(backlog, device, error))?;
        Ok(task.map(Task::end))
    }

    /// The device and part length of each worker of a job of `items` items.
    pub(super) fn seats(&self, items: u64, grain: Grain) -> Vec<(Device, u64)> {
        let cpus = self.list.len() - self.gpus().count();
        let useful = usize::try_from(items / grain.per_thread).unwrap_or(usize::MAX);
        let more_threads =
            if cpus == 0 { 0 } else { self.cpu.threads().min(useful).saturating_sub(cpus) };
        let devices = self.list.iter().copied().chain(iter::repeat_n(Device::Cpu, more_threads));
        let share = items.div_ceil((self.list.len() + more_threads) as u64);
        // Even parts keep together the two values that one step can give.
        let share = if share > 64 { share.saturating_add(1) & !1 } else { share };
        let longest = |device| if device == Device::Cpu { grain.cpu } else { grain.gpu };
        devices
            .take(items.try_into().unwrap_or(usize::MAX))
            .map(|it| (it, share.min(longest(it))))
            .collect()
    }
}

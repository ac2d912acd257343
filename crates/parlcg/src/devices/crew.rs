//! Threads that take the parts of a job from one queue, and the loop that each runs.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::{iter, panic, thread};

use super::list::Devices;
use super::part::{Grain, Part};
use crate::backend::Backend;
use crate::lock::lock;
use crate::{Device, Error, Gpu, Result};

/// One of the threads that share a job, with its device selected.
#[derive(Debug)]
pub struct Worker {
    gpu: Option<Gpu>,
}

impl Worker {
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
    fn commit(&mut self, _: Part<O>) -> Result<()> {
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

/// What is left of a job; `None` once it is abandoned.
struct Backlog<'a, O>(Mutex<Option<Part<'a, O>>>);

impl<'a, O> Backlog<'a, O> {
    /// The next part for `seat`.
    fn take(&self, seat: &mut Seat<'a, O>) -> Option<Part<'a, O>> {
        let mut rest = lock(&self.0);
        let rest = rest.as_mut()?;
        seat.first.take().or_else(|| rest.take(seat.part_len))
    }

    /// Runs `body`, and abandons the job if that fails or panics.
    fn guard<R, E>(&self, body: impl FnOnce() -> Result<R, E>) -> Result<R, E> {
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(body));
        if !matches!(outcome, Ok(Ok(_))) {
            *lock(&self.0) = None;
        }
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

/// A worker's place in a job.
struct Seat<'a, O> {
    device: Device,
    part_len: u64,
    /// Dealt in advance, so that every device takes part however slowly it starts.
    first: Option<Part<'a, O>>,
}

impl Devices {
    /// Has `work` done for each part of `job`, with a state from `init` for each worker. Workers
    /// have threads of their own, but a lone one uses the caller's.
    pub(super) fn run<O: Send, S: Send>(
        &self,
        job: Part<O>,
        grain: Grain,
        init: impl Fn(&Worker) -> Result<S> + Sync,
        work: impl Fn(&mut S, &mut Backend, &mut Part<O>) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let new_task = |worker: &Worker| Ok(Stepping(init(worker)?, &work));
        if let [(device, part_len)] = self.seats(job.len(), grain)[..] {
            let seat = Seat { device, part_len, first: None };
            return Ok(vec![self.serve(seat, &Backlog(Mutex::new(Some(job))), new_task)?]);
        }
        self.run_beside(job, grain, || &new_task, || Ok(()))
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

    /// Runs a task for each worker, and meanwhile `own_work` on the caller's thread.
    ///
    /// `for_worker` gives each a closure that makes its task on its own thread. Every such closure
    /// is dropped by the time that its worker ends, even if it was never called.
    pub(super) fn run_beside<'a, O: Send, T: Task<O, Yield: Send>, E: From<Error>, N>(
        &self,
        mut job: Part<'a, O>,
        grain: Grain,
        mut for_worker: impl FnMut() -> N,
        own_work: impl FnOnce() -> Result<(), E>,
    ) -> Result<Vec<T::Yield>, E>
    where
        N: FnOnce(&Worker) -> Result<T> + Send,
    {
        let seats = self.seats(job.len(), grain).into_iter();
        let deal = |(device, part_len)| {
            Some((Seat { device, part_len, first: Some(job.take(part_len)?) }, for_worker()))
        };
        let dealt: Vec<_> = seats.map_while(deal).collect();
        drop(for_worker);
        let backlog = &Backlog(Mutex::new(Some(job)));
        thread::scope(|scope| {
            let start_worker = |(seat, new_task): (Seat<'a, O>, N)| {
                let thread = thread::Builder::new().name(format!("parlcg {}", seat.device));
                let serve = move || backlog.guard(|| self.serve(seat, backlog, new_task));
                thread.spawn_scoped(scope, serve)
            };
            let threads = backlog.guard(|| dealt.into_iter().map(start_worker).collect());
            let threads: Vec<_> = threads.map_err(|error: std::io::Error| {
                Error::device(format!(
                    "cannot start a thread: {error}; use fewer threads or devices"
                ))
            })?;
            let own = backlog.guard(own_work);
            let ended: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
            let ended: thread::Result<Vec<_>> = ended.into_iter().collect();
            let results = ended.unwrap_or_else(|payload| panic::resume_unwind(payload));
            own.and_then(|()| Ok(results.into_iter().collect::<Result<_>>()?))
        })
    }

    /// Selects a device on this thread, and has it do parts until none is left.
    fn serve<'a, O, T: Task<O>>(
        &self,
        mut seat: Seat<'a, O>,
        backlog: &Backlog<'a, O>,
        new_task: impl FnOnce(&Worker) -> Result<T>,
    ) -> Result<T::Yield> {
        let (device, backend) = (seat.device, Backend::open(seat.device, self.cpu)?);
        take_parts(backend, || backlog.take(&mut seat), new_task).map_err(|it| it.about(device))
    }

    /// The device and part length of each worker of a job of `items` items.
    fn seats(&self, items: u64, grain: Grain) -> Vec<(Device, u64)> {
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

/// The splitter's loop: takes a part, has it done, and commits it.
fn take_parts<'a, O: 'a, T: Task<O>>(
    mut backend: Backend,
    mut next_part: impl FnMut() -> Option<Part<'a, O>>,
    new_task: impl FnOnce(&Worker) -> Result<T>,
) -> Result<T::Yield> {
    let mut task = new_task(&Worker { gpu: backend.gpu().cloned() })?;
    let mut under_way = VecDeque::new();
    loop {
        while task.wants_part(&backend, under_way.len())
            && let Some(mut part) = next_part()
        {
            task.begin(&mut backend, &mut part)?;
            under_way.push_back(part);
        }
        match under_way.pop_front() {
            Some(part) => task.commit(part)?,
            None => return backend.wait().map(|()| task.end()),
        }
    }
}

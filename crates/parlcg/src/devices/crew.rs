//! Threads that take the parts of a job from one queue.

use std::ops::Range;
use std::sync::Mutex;
use std::{iter, mem, panic, thread};

use super::{Device, Devices};
use crate::cuda::lock;
use crate::{Cpu, Error, Gpu, Result};

/// One of the threads that share a job, with its device selected.
#[derive(Debug)]
pub struct Worker {
    pub(super) cpu: Cpu,
    pub(super) gpu: Option<Gpu>,
    /// No part that it takes is longer.
    pub(super) part_len: u64,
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

/// How a job is best cut, in its own items.
#[derive(Clone, Copy)]
pub struct Grain {
    /// The longest part for a CPU thread.
    pub cpu: u64,
    /// The longest part for a GPU.
    pub gpu: u64,
    /// The fewest items that repay starting another CPU thread.
    pub per_thread: u64,
}

impl Grain {
    /// For items of `size` bytes, in parts of up to these many bytes.
    pub fn of_bytes(size: usize, cpu: usize, gpu: usize) -> Self {
        const WORTH_A_THREAD: usize = 512 << 10;
        let items = |bytes: usize| (bytes / size).max(1) as u64;
        Self { cpu: items(cpu), gpu: items(gpu), per_thread: items(WORTH_A_THREAD) }
    }
}

/// Consecutive items of a job, and the memory for their results if they have any.
#[derive(Default)]
pub struct Part<'a, O = ()> {
    pub items: Range<u64>,
    pub out: &'a mut [O],
}

impl<'a, O> Part<'a, O> {
    /// Items that have equal shares of `out`.
    pub fn writing(items: usize, out: &'a mut [O]) -> Self {
        Self { items: 0..items as u64, out }
    }

    pub fn len(&self) -> u64 {
        self.items.end - self.items.start
    }

    /// Removes up to `len` items from the front, if any are left.
    fn take(&mut self, len: u64) -> Option<Self> {
        let width = (self.out.len() as u64).checked_div(self.len())?;
        let (start, len) = (self.items.start, len.min(self.len()));
        let out;
        (out, self.out) = mem::take(&mut self.out).split_at_mut((len * width) as usize);
        self.items.start += len;
        Some(Self { items: start..start + len, out })
    }
}

impl Part<'_> {
    pub fn counting(items: u64) -> Self {
        Self { items: 0..items, out: &mut [] }
    }
}

/// The parts that fall to one worker.
pub struct Parts<'q, 'a, O> {
    /// Dealt in advance, so that every device takes part however slowly it starts.
    first: Option<Part<'a, O>>,
    queue: &'q Queue<'a, O>,
    len: u64,
}

impl<'a, O> Iterator for Parts<'_, 'a, O> {
    type Item = Part<'a, O>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut rest = lock(&self.queue.0);
        let rest = rest.as_mut()?;
        self.first.take().or_else(|| rest.take(self.len))
    }
}

/// What is left of a job; `None` once it is abandoned.
struct Queue<'a, O>(Mutex<Option<Part<'a, O>>>);

impl<O> Queue<'_, O> {
    /// Runs `body`, and abandons the job if that fails or panics.
    fn guard<R, E>(&self, body: impl FnOnce() -> Result<R, E>) -> Result<R, E> {
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(body));
        if !matches!(outcome, Ok(Ok(_))) {
            *lock(&self.0) = None;
        }
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

impl Devices {
    /// Calls `work` once for each worker, on its own thread. A lone worker uses the caller's.
    pub(super) fn run<'a, O: Send, R: Send>(
        &self,
        job: Part<'a, O>,
        grain: Grain,
        work: impl Fn(&Worker, Parts<'_, 'a, O>) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        if let [(device, len)] = self.seats(job.len(), grain)[..] {
            let queue = Queue(Mutex::new(Some(job)));
            return Ok(vec![self.serve(
                device,
                Parts { first: None, queue: &queue, len },
                work,
            )?]);
        }
        self.run_beside(job, grain, || &work, || Ok(()))
    }

    /// Runs a closure from `hire` for each worker, and meanwhile `own_work` on the caller's thread.
    /// Every such closure is dropped by the time that its worker ends, even if it was never called.
    pub(super) fn run_beside<'a, O: Send, R: Send, E: From<Error>, W>(
        &self,
        mut job: Part<'a, O>,
        grain: Grain,
        mut hire: impl FnMut() -> W,
        own_work: impl FnOnce() -> Result<(), E>,
    ) -> Result<Vec<R>, E>
    where
        W: FnOnce(&Worker, Parts<'_, 'a, O>) -> Result<R> + Send,
    {
        let seats = self.seats(job.len(), grain).into_iter();
        let dealt: Vec<_> =
            seats.map_while(|(device, len)| Some((device, len, job.take(len)?, hire()))).collect();
        drop(hire);
        let queue = &Queue(Mutex::new(Some(job)));
        thread::scope(|scope| {
            let start = |(device, len, first, work): (Device, _, _, W)| {
                let parts = Parts { first: Some(first), queue, len };
                let thread = thread::Builder::new().name(format!("parlcg {device}"));
                thread.spawn_scoped(scope, move || queue.guard(|| self.serve(device, parts, work)))
            };
            let threads = queue.guard(|| dealt.into_iter().map(start).collect());
            let threads: Vec<_> = threads.map_err(|error: std::io::Error| {
                Error::device(format!(
                    "cannot start a thread: {error}; use fewer threads or devices"
                ))
            })?;
            let own = queue.guard(own_work);
            let ended: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
            let ended: thread::Result<Vec<_>> = ended.into_iter().collect();
            let results = ended.unwrap_or_else(|payload| panic::resume_unwind(payload));
            own.and_then(|()| Ok(results.into_iter().collect::<Result<_>>()?))
        })
    }

    /// Selects `device` on this thread, and does its work.
    fn serve<'q, 'a, O, R>(
        &self,
        device: Device,
        parts: Parts<'q, 'a, O>,
        work: impl FnOnce(&Worker, Parts<'q, 'a, O>) -> Result<R>,
    ) -> Result<R> {
        let worker = Worker { cpu: self.cpu, gpu: None, part_len: parts.len };
        let Device::Gpu(ordinal) = device else { return work(&worker, parts) };
        let on_gpu = |shared: Gpu| {
            let (gpu, _selected) = shared.for_worker()?;
            let result = work(&Worker { gpu: Some(gpu.clone()), ..worker }, parts)?;
            gpu.synchronize().map(|()| result)
        };
        on_gpu(Gpu::open(ordinal)?).map_err(|error| error.about(device))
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

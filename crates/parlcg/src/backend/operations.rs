//! Doing one part of a job, on one device.

use bytemuck::cast_slice_mut;
use parlcg_core::internal::Window;

use super::buffer::Buffer;
use super::device::Device;
use super::store::Store;
use crate::cuda::{Current, Slot, Workspace};
use crate::items::Draws;
use crate::stream::{Span, Summation};
use crate::{AnyStream, Cpu, Float, Gpu, Result, Stream, Sum, Value};

/// A device as one thread uses it, with the memory that its parts go through.
pub enum Backend {
    Cpu { cpu: Cpu, values: Vec<u128> },
    Gpu { workspace: Workspace, _selected: Current },
}

impl Backend {
    /// The most ids that any device takes in one [`Backend::gather`] or [`Backend::draw`].
    pub const MAX_IDS: u64 = Workspace::MAX_IDS;
    /// The most terms that the CPU and a GPU take in one [`Backend::total`].
    pub const MAX_TERMS: (u64, u64) = (Window::TOTAL_TERMS, Workspace::MAX_TERMS);
    /// The memory that a GPU needs beyond the values of a part.
    pub const OVERHEAD: usize = Workspace::OVERHEAD;
    /// The most bytes that any device takes in one [`Backend::start`].
    pub const MAX_BUFFERED: usize = Slot::BYTES;

    /// Selects `device` on this thread, until the back end is dropped.
    pub fn open(device: Device, cpu: Cpu) -> Result<Self> {
        let Device::Gpu(ordinal) = device else { return Ok(Self::Cpu { cpu, values: Vec::new() }) };
        let (gpu, _selected) = Gpu::open(ordinal)?.for_worker().map_err(|it| it.about(device))?;
        Ok(Self::Gpu { workspace: Workspace::new(gpu), _selected })
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        match self {
            Self::Cpu { .. } => None,
            Self::Gpu { workspace, .. } => Some(workspace.gpu()),
        }
    }

    /// Waits for all that was queued on the device, by the caller's own code too.
    pub fn wait(&self) -> Result<()> {
        self.gpu().map_or(Ok(()), Gpu::synchronize)
    }

    /// Compiles what fills from `stream` need, so that none of them pauses.
    pub fn prepare<T: Value>(&self, stream: &Stream<T>) -> Result<()> {
        self.gpu().map_or(Ok(()), |gpu| gpu.prepare(stream))
    }

    /// Writes the values of `span` to `out`, which may be read only `past_cache`.
    pub fn fill(
        &mut self,
        stream: &AnyStream,
        span: Span,
        out: &mut [u8],
        past_cache: bool,
    ) -> Result<()> {
        match self {
            Self::Cpu { cpu, .. } if past_cache => cpu.write_past_cache(stream, span.first, out),
            Self::Cpu { cpu, .. } => cpu.write(stream, span.first, out),
            Self::Gpu { workspace, .. } => {
                workspace.fill(stream, span)?;
                workspace.read(0, out)?;
            }
        }
        Ok(())
    }

    /// Writes the `width` values of each of `ids` to `out`.
    pub fn gather(
        &mut self,
        stream: &AnyStream,
        ids: &[u64],
        width: usize,
        out: &mut [u8],
    ) -> Result<()> {
        match self {
            Self::Cpu { cpu, .. } => cpu.gather(stream, ids, width, out),
            Self::Gpu { workspace, .. } => {
                workspace.gather(stream, ids, width)?;
                workspace.read(0, out)?;
            }
        }
        Ok(())
    }

    /// Writes the rows of `draws` to `out`.
    pub fn draw(&mut self, draws: &Draws, out: &mut [u8]) -> Result<()> {
        match self {
            Self::Cpu { cpu, .. } => cpu.draw(draws, out),
            Self::Gpu { workspace, .. } => {
                workspace.draw(draws)?;
                workspace.read(0, out)?;
            }
        }
        Ok(())
    }

    /// Writes to `out` the sums of runs of `terms` terms, at most [`Window::TOTAL_TERMS`] each.
    pub fn sums<T: Float>(&mut self, job: &Summation, terms: u64, out: &mut [f64]) -> Result<()> {
        match self {
            Self::Cpu { cpu, .. } => cpu.sums::<T>(job, terms, out),
            Self::Gpu { workspace, .. } => {
                workspace.sums(job, terms)?;
                workspace.read(0, out)?;
            }
        }
        Ok(())
    }

    /// The sum of all the terms of `job`.
    pub fn total<T: Float>(&mut self, job: &Summation) -> Result<Sum> {
        match self {
            Self::Cpu { cpu, .. } => Ok(cpu.total::<T>(job)),
            Self::Gpu { workspace, .. } => workspace.total(job),
        }
    }

    /// Makes the values of `span`, and leaves them on the device.
    pub fn make<T: Value>(&mut self, stream: &Stream<T>, span: Span) -> Result<Store<'_, T>> {
        let count = span.count as usize;
        Ok(match self {
            Self::Cpu { cpu, values } => {
                values.resize((count * size_of::<T>()).div_ceil(size_of::<u128>()), 0);
                let values = &mut cast_slice_mut(values)[..count];
                cpu.fill(stream, span.first, values)?;
                Store::Host { cpu: *cpu, values }
            }
            Self::Gpu { workspace, .. } => {
                workspace.fill(stream.any(), span)?;
                workspace.gpu().synchronize()?;
                Store::Gpu { workspace, start: 0, end: count }
            }
        })
    }

    /// Whether [`Backend::start`] only queues its work, so that several can be under way.
    pub fn works_ahead(&self) -> bool {
        matches!(self, Self::Gpu { .. })
    }

    /// Starts to bring the values of `span` into `buffer`.
    pub fn start<T: Value>(
        &self,
        stream: &Stream<T>,
        span: Span,
        buffer: &mut Buffer<T>,
    ) -> Result<()> {
        match (self, &mut *buffer) {
            (Self::Cpu { cpu, .. }, Buffer::Host(values)) => {
                values.resize(span.count as usize, T::default());
                return cpu.fill(stream, span.first, values);
            }
            (Self::Gpu { .. }, Buffer::Pinned(slot)) => return slot.start(stream.any(), span),
            (Self::Cpu { .. }, Buffer::Pinned(_)) => *buffer = Buffer::default(),
            (Self::Gpu { workspace, .. }, Buffer::Host(_)) => {
                *buffer = Buffer::Pinned(Slot::new(workspace.gpu())?);
            }
        }
        self.start(stream, span, buffer)
    }
}

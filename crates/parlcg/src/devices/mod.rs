//! The splitter: the only code that knows that there is more than one device.
//!
//! Every job is cut into parts. Each device has a thread, or for the CPU several, which takes parts
//! from one queue, so a fast device takes more of them. `crew` does that; the other modules are jobs.

mod chunk;
mod crew;
mod fill;
mod fold;
mod parse;
mod pipeline;
mod pool;
mod split;
mod stats;
mod sums;
mod verify;

use std::fmt;

pub use chunk::{Chunk, Place};
pub use crew::Worker;
pub(crate) use fill::check_gather_lengths;
pub use stats::{Bin, Stats};
pub use verify::{Difference, Outcome, Verifier};

use crate::error::require;
use crate::{Cpu, Gpu, Merge, Result};

/// A GPU or the CPU. It prints as `cuda:0` or `cpu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Device {
    /// The GPU with this ordinal.
    Gpu(usize),
    /// The CPU.
    Cpu,
}

/// The devices that share a job. No choice of them changes any value.
///
/// Parse one from text, in any letter case:
///
/// | Text | Meaning |
/// |---|---|
/// | `auto` | Whatever is fastest for each job, as by default. A small job never starts a GPU. |
/// | `2` | Two devices: the first two GPUs. With fewer, workers share them in turn; with none, they are CPU workers. [`Devices::note`] then says so. |
/// | `gpu:2` | The first two GPUs, or an error. |
/// | `all` | Every GPU, or the CPU if there is none. |
/// | `cuda:0,cuda:1,cpu` | Exactly these, or an error. An entry may repeat. |
///
/// If a device fails or a closure panics, the other threads stop after their current part, and the
/// call returns that error or resumes that panic.
///
/// ```
/// use parlcg::{Devices, Rand48, Standard, Stream, prelude::*};
///
/// let stream = Stream::new(Rand48::seed_from_u64(1), Standard::<f64>::new());
/// let checksum = |devices: &str| devices.parse::<Devices>()?.checksum(&stream, 0..1_000_000);
/// assert_eq!(checksum("3")?, checksum("cpu")?);
/// # Ok::<(), parlcg::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Devices {
    /// Empty where each job chooses.
    list: Vec<Device>,
    cpu: Cpu,
    note: Option<String>,
}

impl Devices {
    /// The most devices in a list.
    pub const MAX: usize = 1024;

    /// Exactly these devices.
    ///
    /// # Errors
    /// If there are none or more than [`Devices::MAX`], or a GPU does not exist.
    pub fn new(list: impl IntoIterator<Item = Device>) -> Result<Self> {
        let list: Vec<_> = list.into_iter().take(Self::MAX + 1).collect();
        check_count(list.len())?;
        let devices = Self { list, ..Self::default() };
        devices.gpus().try_for_each(|ordinal| Gpu::expect(ordinal).map(drop))?;
        Ok(devices)
    }

    /// The same devices, with the CPU's entries sharing the threads of `cpu`, at least one each.
    #[must_use]
    pub fn with_cpu(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    /// The devices, one for each worker. It is empty for `auto`, where each job chooses.
    pub fn list(&self) -> &[Device] {
        &self.list
    }

    /// A line for the user, if a number of devices was asked for and there are fewer GPUs.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// The ordinal of each GPU worker.
    fn gpus(&self) -> impl Iterator<Item = usize> {
        self.list.iter().filter_map(|device| match device {
            Device::Gpu(ordinal) => Some(*ordinal),
            Device::Cpu => None,
        })
    }

    /// These devices, with `auto` settled for a job that makes `values` values and copies few.
    fn for_job(&self, values: u64) -> Self {
        if !self.wants_gpus(values) {
            return self.for_host();
        }
        let list = (0..Gpu::count().unwrap_or(0)).map(Device::Gpu).collect();
        Self { list, ..self.clone() }.that_start()
    }

    /// Whether the choice is open, and making `values` values repays starting the GPUs.
    #[doc(hidden)]
    pub fn wants_gpus(&self, values: u64) -> bool {
        /// About what a core makes while a GPU starts.
        const WORTH_A_GPU: u64 = 1 << 29;
        self.list.is_empty() && values / self.cpu.threads() as u64 > WORTH_A_GPU
    }

    /// Those of these GPUs that start, or the CPU if none does: the last step in settling `auto`.
    #[doc(hidden)]
    #[must_use]
    pub fn that_start(&self) -> Self {
        // Each takes a quarter of a second.
        let list = std::thread::scope(|scope| {
            let start = |ordinal| scope.spawn(move || Gpu::open(ordinal).map(|_| ordinal));
            let starting: Vec<_> = self.gpus().map(start).collect();
            starting.into_iter().filter_map(|it| it.join().ok()?.ok()).map(Device::Gpu).collect()
        });
        Self { list, ..self.clone() }.for_host()
    }

    /// These devices, with `auto` settled for a job whose values go to host memory. A few cores
    /// write that as fast as a GPU can.
    fn for_host(&self) -> Self {
        if self.list.is_empty() { self.cpu.into() } else { self.clone() }
    }
}

fn check_count(count: usize) -> Result<()> {
    let limit = Devices::MAX;
    require!((1..=limit).contains(&count), "the number of devices must be from 1 to {limit}");
    Ok(())
}

/// The CPU alone.
impl From<Cpu> for Devices {
    fn from(cpu: Cpu) -> Self {
        Self { list: vec![Device::Cpu], cpu, note: None }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gpu(ordinal) => f.pad(&format!("cuda:{ordinal}")),
            Self::Cpu => f.pad("cpu"),
        }
    }
}

/// `auto`, or the list with commas.
impl fmt::Display for Devices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.list.iter().map(Device::to_string).collect();
        f.pad(&if names.is_empty() { "auto".into() } else { names.join(",") })
    }
}

/// Partial results as one.
pub(crate) fn merged<R: Merge + Default>(results: &[R]) -> R {
    let mut total = R::default();
    results.iter().for_each(|result| total.merge(result));
    total
}

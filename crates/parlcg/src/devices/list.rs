//! The devices that were asked for.

use std::fmt;
use std::sync::Arc;

use super::warner::Warner;
use crate::error::require;
use crate::{Cpu, Device, Error, ErrorKind, Gpu, Result};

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
/// With `auto` and `all`, the other devices finish the work of a GPU that fails; see
/// [`Devices::with_failover`]. Otherwise, or if a closure fails or panics, the other threads stop
/// after their current part, and the call returns that error or resumes that panic.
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
    pub(super) list: Vec<Device>,
    pub(super) selection: Selection,
    pub(crate) cpu: Cpu,
    pub(super) note: Option<String>,
    /// `None` leaves it to the selection.
    pub(super) failover: Option<bool>,
    pub(super) warner: Option<Arc<Warner>>,
}

/// How much of a list was the caller's own choice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Auto,
    All,
    Counted,
    Named,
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
        let devices = Self { list, selection: Selection::Named, ..Self::default() };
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
    pub(super) fn gpus(&self) -> impl Iterator<Item = usize> {
        self.list.iter().filter_map(|device| match device {
            Device::Gpu(ordinal) => Some(*ordinal),
            Device::Cpu => None,
        })
    }

    /// Whether a job goes on after `device` has given `error`.
    pub(super) fn can_outlast(&self, device: Device, error: &Error) -> bool {
        let by_default = matches!(self.selection, Selection::Auto | Selection::All);
        let is_the_gpus = device != Device::Cpu && error.kind() == ErrorKind::Device;
        is_the_gpus && self.failover.unwrap_or(by_default)
    }
}

pub fn check_count(count: usize) -> Result<()> {
    let limit = Devices::MAX;
    require!((1..=limit).contains(&count), "the number of devices must be from 1 to {limit}");
    Ok(())
}

/// The CPU alone.
impl From<Cpu> for Devices {
    fn from(cpu: Cpu) -> Self {
        Self { list: vec![Device::Cpu], selection: Selection::Named, cpu, ..Self::default() }
    }
}

/// `auto`, or the list with commas.
impl fmt::Display for Devices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.list.iter().map(Device::to_string).collect();
        f.pad(&if names.is_empty() { "auto".into() } else { names.join(",") })
    }
}

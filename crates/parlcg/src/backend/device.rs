//! Naming a device.

use std::fmt;

/// A GPU or the CPU. It prints as `cuda:0` or `cpu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Device {
    /// The GPU with this ordinal.
    Gpu(usize),
    /// The CPU.
    Cpu,
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gpu(ordinal) => f.pad(&format!("cuda:{ordinal}")),
            Self::Cpu => f.pad("cpu"),
        }
    }
}

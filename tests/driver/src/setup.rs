//! The machine that a test asks for.

use serde::{Deserialize, Serialize};

/// The variable that carries a [`Setup`] to the child process, as JSON.
pub const VARIABLE: &str = "STAND_IN_SETUP";

/// A driver and its GPUs. No two GPUs have the same multiprocessors, so their launches differ.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// The state of the driver.
    pub installation: Installation,
    /// The number of GPUs.
    pub gpus: usize,
    /// The bytes of memory on each.
    pub memory: usize,
    /// The GPU, if any, whose compute capability is 6.
    pub old_gpu: Option<usize>,
    /// Whether every module goes through `ptxas`, which must then be on the path.
    pub assembles: bool,
    /// What is to go wrong.
    pub cues: Vec<Cue>,
}

/// The state of the driver.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Installation {
    /// It works.
    Sound,
    /// It supports only CUDA 11.4.
    Old,
    /// It is the toolkit's stub for linking.
    Stub,
    /// It does not match the kernel module, as between an update and a reboot.
    Mismatched,
    /// The file is no library.
    Damaged,
}

/// A fault. Calls and kernels are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Cue {
    /// This `call` fails, of those that do not give something back or select a context.
    Refuse { call: usize },
    /// This `kernel` faults as it runs, which ruins the context of its `gpu` for good.
    Crash { gpu: usize, kernel: usize },
    /// This `kernel` of `gpu` waits until all the other GPUs are idle.
    Stall { gpu: usize, kernel: usize },
    /// Where `gpu` should store a value with these `bits`, it flips the lowest: `once`, or always.
    Corrupt { gpu: usize, bits: u64, once: bool },
}

impl Setup {
    /// This many GPUs, with nothing wrong.
    pub fn gpus(gpus: usize) -> Self {
        let (installation, memory) = (Installation::Sound, 16 << 30);
        Self { installation, gpus, memory, old_gpu: None, assembles: false, cues: Vec::new() }
    }

    /// The same, with one more fault.
    #[must_use]
    pub fn with(mut self, cue: Cue) -> Self {
        self.cues.push(cue);
        self
    }
}

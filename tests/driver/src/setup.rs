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
    /// Whether each GPU drives a display, so that a long kernel ruins its context.
    pub has_watchdog: bool,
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
    /// It works, but that stub is on the library path too, as `libcuda.so`.
    BesideStub,
    /// It does not match the kernel module, as between an update and a reboot.
    Mismatched,
    /// The file is no library.
    Damaged,
}

/// A fault. Calls, modules and kernels are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Cue {
    /// This `call` fails, of those that do not give something back or select a context. Its code is
    /// newer than any header.
    Refuse { call: usize },
    /// The same, and the GPU whose context it uses fails from then on, as if it had left the bus.
    Die { call: usize },
    /// Another process has `gpu`, which is in exclusive-process mode.
    Exclude { gpu: usize },
    /// Other processes leave only `free` bytes of `gpu`.
    Crowd { gpu: usize, free: usize },
    /// Compiling this `module` lasts until another thread has launched a kernel.
    Dawdle { module: usize },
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
        Self {
            installation: Installation::Sound,
            gpus,
            memory: 16 << 30,
            old_gpu: None,
            has_watchdog: false,
            assembles: false,
            cues: Vec::new(),
        }
    }

    /// The same, with one more fault.
    #[must_use]
    pub fn with(mut self, cue: Cue) -> Self {
        self.cues.push(cue);
        self
    }
}

//! Launching the kernel.

use std::ops::Range;

use nas_ep::Tally;
use parlcg::{DeviceBuffer, Gpu, Kernel, Result};

const BLOCKS: u32 = 256;
const THREADS: u32 = 256;

pub struct OnGpu {
    gpu: Gpu,
    kernel: Kernel,
    tallies: DeviceBuffer<Tally>,
}

impl OnGpu {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let kernel = gpu.load_kernel(include_str!("../../kernel.ptx"), "add_pairs")?;
        let tallies = gpu.upload(&vec![Tally::default(); (BLOCKS * THREADS) as usize])?;
        Ok(Self { gpu: gpu.clone(), kernel, tallies })
    }

    pub fn add_pairs(&mut self, pairs: Range<u64>) -> Result<()> {
        // SAFETY: these are the kernel's parameters, with a tally for each thread.
        unsafe { self.kernel.launch(BLOCKS, THREADS, &[&pairs.start, &pairs.end, &self.tallies]) }?;
        // Without waiting, this worker would take every range before a faster one could.
        self.gpu.synchronize()
    }

    pub fn tallies(&self) -> Result<Vec<Tally>> {
        self.tallies.to_vec()
    }
}

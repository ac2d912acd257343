//! The CPU back end.
//!
//! Values are made a block at a time, in two passes that stay in the first-level cache: lanes of
//! the generator supply words, and the distribution turns them into values. So each pass is
//! compiled once, not once for every pairing of generator and distribution.

mod lanes;
mod normal;
mod producer;
mod reduce;
mod simd;
pub(crate) mod sums;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use std::num::NonZero;
use std::sync::LazyLock;

pub use simd::Simd;
pub(crate) use simd::Vectors;

use crate::error::require;
use crate::stream::Plan;
use crate::{Error, Result, Stream, Value};

/// The CPU, with the threads and instructions that it may use. Neither changes any value.
///
/// ```
/// use parlcg::{Cpu, Devices, Simd};
///
/// let cpu = Cpu::new().with_threads(4)?.with_simd(Simd::Portable)?;
/// assert_eq!(Devices::from(cpu).to_string(), "cpu");
/// # Ok::<(), parlcg::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    threads: usize,
    pub(crate) vectors: Vectors,
}

impl Cpu {
    /// The most threads that [`Cpu::with_threads`] takes.
    pub const MAX_THREADS: usize = 4096;

    /// Every core that this process may use, with the widest vectors.
    pub fn new() -> Self {
        // Asking reads several files on Linux, which takes longer than a small job.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
        Self { threads: CORES.min(Self::MAX_THREADS), ..Self::single() }
    }

    /// Uses at most this many threads.
    ///
    /// # Errors
    /// If `threads` is zero or exceeds [`Cpu::MAX_THREADS`].
    pub fn with_threads(self, threads: usize) -> Result<Self> {
        let limit = Self::MAX_THREADS;
        require!(
            (1..=limit).contains(&threads),
            "threads must be from 1 to {limit}, not {threads}"
        );
        Ok(Self { threads, ..self })
    }

    /// Uses these instructions.
    ///
    /// # Errors
    /// If this CPU lacks them.
    pub fn with_simd(self, simd: Simd) -> Result<Self> {
        let missing = || Error::device(format!("this CPU has no {simd}"));
        Ok(Self { vectors: Vectors::of(simd).ok_or_else(missing)?, ..self })
    }

    /// The most threads that it uses.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The instructions that it uses.
    pub fn simd(&self) -> Simd {
        self.vectors.simd()
    }

    pub(crate) fn single() -> Self {
        Self { threads: 1, vectors: Vectors::widest() }
    }

    /// Fills `out` with the values from index `first` on, on the calling thread alone.
    /// [`Devices::fill`](crate::Devices::fill) uses every thread.
    ///
    /// # Errors
    /// If the values run past the last index.
    pub fn fill<T: Value>(&self, stream: &Stream<T>, first: u128, out: &mut [T]) -> Result<()> {
        stream.plan().span_from(first, out.len() as u128)?;
        self.fill_bytes(stream.plan(), first, bytemuck::cast_slice_mut(out));
        Ok(())
    }

    pub(crate) fn fill_bytes(&self, plan: &Plan, first: u128, out: &mut [u8]) {
        producer::fill(self.vectors, plan, first, out);
    }

    /// [`Cpu::fill_bytes`], for memory that will have left the cache before it is read.
    pub(crate) fn fill_past_cache(&self, plan: &Plan, first: u128, out: &mut [u8]) {
        producer::fill_past_cache(self.vectors, plan, first, out);
    }
}

impl Default for Cpu {
    fn default() -> Self {
        Self::new()
    }
}

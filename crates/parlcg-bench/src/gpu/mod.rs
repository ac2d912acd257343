//! The GPU benchmarks, and what they share. Times are from the host, and include the wait.

pub mod calls;
pub mod curand;
pub mod distributions;
pub mod fill;
pub mod keys;
mod nvcc;
pub mod splitter;
pub mod start;
pub mod sums;

use anyhow::{Result, ensure};
use cudarc::driver::{result, sys};
use parlcg::{DeviceBuffer, Gpu, Kernel, Stream, Value};

use self::nvcc::Source;

/// The first GPU, and a buffer on it that any contender may write.
pub struct Rig {
    gpu: Gpu,
    memory: DeviceBuffer<u32>,
}

impl Rig {
    fn new(bytes: usize) -> Result<Self> {
        let gpu = Gpu::open(0)?;
        start::select_first_gpu()?;
        Ok(Self { memory: gpu.alloc(bytes / size_of::<u32>())?, gpu })
    }

    fn address(&self, bytes: usize) -> u64 {
        assert!(bytes <= self.memory.len() * size_of::<u32>());
        self.memory.address()
    }

    /// Waits for every stream.
    fn wait(&self) -> Result<()> {
        Ok(result::ctx::synchronize()?)
    }

    /// Queues a fill on the default stream, which cuRAND uses too.
    fn fill<T: Value>(&self, stream: &Stream<T>, first: u128, count: usize) -> Result<()> {
        let address = self.address(count * size_of::<T>());
        // SAFETY: the values fit, and each contender waits before the next starts.
        Ok(unsafe { self.gpu.fill_raw(stream, first, address, count, std::ptr::null_mut()) }?)
    }

    /// Sets every bit, so that what a contender leaves unwritten shows.
    fn spoil(&self) -> Result<()> {
        let bytes = self.memory.len() * size_of::<u32>();
        // SAFETY: these are the buffer's bytes.
        unsafe { result::memset_d8_sync(self.address(bytes), 0xFF, bytes) }?;
        self.wait()
    }

    /// Some positions among the first `count` values, the last too, each with its value.
    fn samples<T: Value>(&self, count: usize) -> Result<Vec<(usize, T)>> {
        let address = self.address(count * size_of::<T>());
        let sample = |position: usize| {
            let mut value = [T::default()];
            // SAFETY: the position is within the buffer.
            unsafe {
                result::memcpy_dtoh_sync(&mut value, address + (position * size_of::<T>()) as u64)
            }?;
            Ok((position, value[0]))
        };
        (0..count).rev().step_by(count / 100 + 1).map(sample).collect()
    }

    fn check<T: Value>(&self, stream: &Stream<T>, first: u128, count: usize) -> Result<()> {
        for (position, value) in self.samples::<T>(count)? {
            ensure!(value == stream.at(first + position as u128), "a timed value is wrong");
        }
        Ok(())
    }

    fn check_written(&self, bytes: usize) -> Result<()> {
        let samples = self.samples::<u64>(bytes / size_of::<u64>())?;
        ensure!(samples.iter().all(|it| it.1 != u64::MAX), "a peer left memory unwritten");
        Ok(())
    }

    /// A kernel from `peers.cu`.
    fn peer(&self, name: &str) -> Result<Kernel> {
        static PEERS: Source = Source::new(include_str!("peers.cu"));
        Ok(self.gpu.load_kernel(PEERS.ptx()?, name)?)
    }

    fn multiprocessors(&self) -> Result<u32> {
        let attribute = sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
        // SAFETY: the device comes from the driver.
        Ok(unsafe { result::device::get_attribute(result::device::get(0)?, attribute) }? as u32)
    }
}

//! What all users of one GPU share, for the life of the process.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use parlcg_core::internal::Real;

use super::DeviceBuffer;
use super::context::Context;
use super::driver::Hardware;
use super::kernel::{Function, Grid};
use super::ptx::Variant;
use super::queue::Queue;
use super::slot::Memory;
use crate::Result;

#[derive(Debug)]
pub struct Resident {
    pub ordinal: usize,
    pub hardware: Hardware,
    pub queue: Arc<Queue>,
    pub normal_f32: DeviceBuffer<<f32 as Real>::Piece>,
    pub normal_f64: DeviceBuffer<<f64 as Real>::Piece>,
    pub spare_slots: Mutex<Vec<Memory>>,
    /// So few that a search beats hashing.
    kernels: Mutex<Vec<(Variant, &'static Loaded)>>,
}

/// One of our kernels, and its largest grid.
#[derive(Debug)]
pub struct Loaded {
    pub function: Function,
    pub grid: Grid,
}

/// Nothing that these locks guard is ever half updated.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Resident {
    /// Starts the GPU if this is its first use. Different GPUs start in parallel.
    ///
    /// # Safety
    /// The census must have found `count` GPUs, and `ordinal` must be below that.
    pub unsafe fn get(ordinal: usize, count: usize) -> Result<&'static Self> {
        static GPUS: OnceLock<Vec<Mutex<Option<&'static Resident>>>> = OnceLock::new();
        let gpus = GPUS.get_or_init(|| (0..count).map(|_| Mutex::default()).collect());
        let mut entry = lock(&gpus[ordinal]);
        if let Some(resident) = *entry {
            return Ok(resident);
        }
        // SAFETY: by the contract.
        let hardware = unsafe { Hardware::of(ordinal) }?;
        let queue = Arc::new(Queue::new(Context::retain(&hardware)?)?);
        Ok(entry.insert(Box::leak(Box::new(Self {
            ordinal,
            hardware,
            normal_f32: DeviceBuffer::copy_of(&queue, f32::normal_pieces())?,
            normal_f64: DeviceBuffer::copy_of(&queue, f64::normal_pieces())?,
            queue,
            spare_slots: Mutex::default(),
            kernels: Mutex::default(),
        }))))
    }

    /// Compiles `variant` on its first use.
    pub fn kernel(&self, variant: Variant, grid: Grid) -> Result<&'static Loaded> {
        let mut kernels = lock(&self.kernels);
        if let Some((_, loaded)) = kernels.iter().find(|known| known.0 == variant) {
            return Ok(loaded);
        }
        let function = Function::load(self.queue.context, &variant.ptx(), &variant.name())?;
        function.reserve(grid.shared_bytes)?;
        let loaded = &*Box::leak(Box::new(Loaded { function, grid }));
        kernels.push((variant, loaded));
        Ok(loaded)
    }
}

//! What all users of one GPU share, for the life of its context.

use std::sync::{Arc, Mutex, OnceLock};

use parlcg_core::internal::numpy::ZIGGURATS;
use parlcg_core::internal::{ITEM_JUMPS, OWN_JUMPS, STEP_JUMPS, normal};

use super::numpy::NumpyScratch;
use super::ptx::Variant;
use super::tables::Tables;
use crate::Result;
use crate::cuda::driver::{
    Allocation, Function, Pinned, PinnedPair, PrimaryContext, Properties, Queue,
};
use crate::lock::lock;

/// The bytes in a slot: enough that starting a copy takes a small share of its time.
pub const SLOT_BYTES: usize = 8 << 20;

#[derive(Debug)]
pub struct Resident {
    pub ordinal: usize,
    pub properties: Properties,
    pub queue: Arc<Queue>,
    pub normal_f32: Allocation,
    pub normal_f64: Allocation,
    pub item_jumps: Allocation,
    pub own_jumps: Allocation,
    pub step_jumps: Allocation,
    pub tables: Tables,
    /// Each has room for the position that a check of an array finds.
    pub error_index_buffers: Mutex<Vec<Pinned>>,
    pub ziggurats: Allocation,
    pub spare_numpy_scratch: Mutex<Option<NumpyScratch>>,
    pub spare_slots: Mutex<Vec<PinnedPair>>,
    /// So few that a search beats hashing.
    kernels: Mutex<Vec<(Variant, Arc<Function>)>>,
    /// Held while a kernel is compiled, so that none is compiled twice and the others stay in use.
    compiler: Mutex<()>,
}

impl Resident {
    /// Starts the GPU on its first use, and after a reset. Different GPUs start in parallel.
    ///
    /// # Safety
    /// The driver must have reported `count` GPUs, and `ordinal` must be below that.
    pub unsafe fn get(ordinal: usize, count: usize) -> Result<Arc<Self>> {
        static GPUS: OnceLock<Vec<Mutex<Option<Arc<Resident>>>>> = OnceLock::new();
        let gpus = GPUS.get_or_init(|| (0..count).map(|_| Mutex::default()).collect());
        let mut entry = lock(&gpus[ordinal]);
        if let Some(resident) = &*entry
            && !resident.queue.context.was_reset()?
        {
            return Ok(resident.clone());
        }
        // SAFETY: by the contract.
        let properties = unsafe { Properties::of(ordinal) }?;
        // SAFETY: as above.
        let context = Arc::new(unsafe { PrimaryContext::retain(properties.device) }?);
        Ok(entry.insert(Self::new(ordinal, properties, &context)?).clone())
    }

    pub fn new(
        ordinal: usize,
        properties: Properties,
        context: &Arc<PrimaryContext>,
    ) -> Result<Arc<Self>> {
        let queue = Queue::new(context)?;
        Ok(Arc::new(Self {
            ordinal,
            properties,
            normal_f32: Allocation::copy_of(&queue, normal::pieces::<f32>())?,
            normal_f64: Allocation::copy_of(&queue, normal::pieces::<f64>())?,
            item_jumps: Allocation::copy_of(&queue, &ITEM_JUMPS)?,
            own_jumps: Allocation::copy_of(&queue, &OWN_JUMPS)?,
            step_jumps: Allocation::copy_of(&queue, &STEP_JUMPS)?,
            ziggurats: Allocation::copy_of(&queue, std::slice::from_ref(&ZIGGURATS))?,
            queue,
            tables: Tables::default(),
            error_index_buffers: Mutex::default(),
            spare_numpy_scratch: Mutex::default(),
            spare_slots: Mutex::default(),
            kernels: Mutex::default(),
            compiler: Mutex::default(),
        }))
    }

    /// A spare slot's memory, or new memory for one.
    pub fn slot_memory(&self) -> Result<PinnedPair> {
        let spare = lock(&self.spare_slots).pop();
        spare.map_or_else(|| PinnedPair::new(&self.queue.context, SLOT_BYTES), Ok)
    }

    /// Compiles `variant` on its first use, for launches with `shared_bytes`.
    pub fn kernel(&self, variant: Variant, shared_bytes: u32) -> Result<Arc<Function>> {
        let compiled =
            || lock(&self.kernels).iter().find(|it| it.0 == variant).map(|it| it.1.clone());
        if let Some(function) = compiled() {
            return Ok(function);
        }
        let _compiler = lock(&self.compiler);
        if let Some(function) = compiled() {
            return Ok(function);
        }
        let function =
            Arc::new(Function::load(&self.queue.context, &variant.ptx(), &variant.name())?);
        function.reserve(shared_bytes)?;
        lock(&self.kernels).push((variant, function.clone()));
        Ok(function)
    }
}

//! One call's work on a GPU: its working memory, and the caller's arrays.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ops::Range;

use parlcg_kernel::{Column, Element};

use super::driver::{Allocation, cut};
use super::gpu::Gpu;
use crate::Result;
use crate::array::{Array, Location};
use crate::error::require;
use crate::items::negative_id;
use crate::varying::PerValue;

/// Gives the address of so many bytes, aligned to 16, which last until the queued work is done.
pub type Allocate<'a> = &'a dyn Fn(usize) -> Result<u64>;

/// A GPU with the CUDA stream that a call's work is queued on.
pub struct GpuWork<'a> {
    pub(super) gpu: Gpu,
    allocate: Option<Allocate<'a>>,
    /// Working memory of our own. Freeing it waits for the work.
    held: RefCell<Vec<Allocation>>,
}

impl<'a> GpuWork<'a> {
    /// Work on the caller's CUDA stream. With `allocate`, working memory needs no wait.
    ///
    /// # Safety
    /// `cuda_stream` is as for [`Gpu::fill_raw`], and arrays on a GPU must be ready in its order.
    pub unsafe fn new(gpu: &Gpu, cuda_stream: *mut c_void, allocate: Option<Allocate<'a>>) -> Self {
        // SAFETY: by the contract.
        Self { allocate, ..Self::on_own_queue(unsafe { gpu.on(cuda_stream) }) }
    }

    pub(super) fn on_own_queue(gpu: Gpu) -> Self {
        Self { gpu, allocate: None, held: RefCell::default() }
    }

    /// Waits for all the work on the CUDA stream.
    pub fn wait(&self) -> Result<()> {
        self.gpu.queue.refuse_capture("a wait")?;
        self.gpu.synchronize()
    }

    /// Refuses to be captured in a CUDA graph, for this `reason`.
    pub fn refuse_capture(&self, reason: &str) -> Result<()> {
        self.gpu.queue.refuse_capture(reason)
    }

    /// Copies `ids` to `address`, as `u64`. It waits if they are signed, to refuse a negative one, or
    /// if they are on the host.
    ///
    /// # Safety
    /// `address` must be this GPU's, with room for them.
    pub unsafe fn copy_ids(&self, ids: &Array, address: u64) -> Result<()> {
        self.gpu.check_memory(size_of::<u64>(), address, ids.len)?;
        let (launcher, is_signed) = (self.gpu.launcher(), ids.element.widened() == Element::I64);
        if is_signed || matches!(ids.location, Location::Host(_)) {
            self.refuse_capture("a copy of signed ids or of ids on the host, since that waits")?;
        }
        if let (Location::Host(bytes), [], Element::U64) = (ids.location, ids.axes, ids.element) {
            // SAFETY: by the contract.
            return unsafe { self.gpu.queue.upload(bytes, address) };
        }
        let array = (ids, self.address_of(ids)?);
        for positions in self.launches(0..ids.len as u64) {
            let numbers = address + 8 * positions.start;
            // SAFETY: by the contract.
            let pack = |index| unsafe { launcher.pack(array, positions, false, (numbers, index)) };
            if !is_signed {
                pack(0)?;
            } else if let Some(place) = launcher.error_index(pack)? {
                let mut id = [0i64];
                // SAFETY: the kernel has written it.
                unsafe { self.gpu.queue.download(numbers + 8 * place, &mut id) }?;
                return Err(negative_id(id[0]));
            }
        }
        Ok(())
    }

    /// Waits for what [`Array::read`] gives on the host: all the elements, which `out` must hold.
    pub fn read(&self, array: &Array, as_real: bool, out: &mut [u64]) -> Result<()> {
        assert_eq!(out.len(), array.len);
        self.refuse_capture("a copy to the host")?;
        if array.len == 0 {
            return Ok(());
        }
        let mut address = self.address_of(array)?;
        if !array.is_widened(as_real) {
            address = self.packed((array, address), 0..array.len as u64, as_real, None)?;
        }
        // SAFETY: there is a number there for each element.
        unsafe { self.gpu.queue.download(address, out) }
    }

    /// Where this GPU can read the first element of `array`.
    pub(super) fn address_of(&self, array: &Array) -> Result<u64> {
        let size = array.element.size();
        let is_aligned = array.axes.iter().all(|it| it.stride % size as i64 == 0);
        require!(is_aligned, "an array's strides are not aligned for elements of {size} bytes");
        match array.location {
            Location::Host(bytes) => {
                let before = Array::extent(array.element, array.len, array.axes).start;
                Ok(self.upload(bytes)? + before.unsigned_abs())
            }
            Location::Gpu { address, queue: Some(queue) } => {
                self.gpu.check_owner("the parameters", queue).map(|()| address)
            }
            Location::Gpu { address, .. } => {
                self.gpu.check_memory(size, address, array.len).map(|()| address)
            }
        }
    }

    /// What a kernel reads for the elements at `positions`. An array is copied unless it lies so, and
    /// `may_stay` says that the kernel leaves it alone there.
    pub(super) fn column(
        &self,
        given: &PerValue,
        positions: Range<u64>,
        as_real: bool,
        may_stay: impl FnOnce((&Array, u64)) -> bool,
    ) -> Result<Column> {
        let Some(array) = given.array() else {
            return Ok(Column { number: given.number(as_real), ..Column::default() });
        };
        let (address, is_f32) =
            (self.address_of(array)?, array.element == Element::F32 && array.axes.is_empty());
        if (is_f32 || array.is_widened(as_real)) && may_stay((array, address)) {
            return Ok(Column { address, number: 0, is_f32 }.from(positions.start));
        }
        let address = self.packed((array, address), positions, as_real, None)?;
        Ok(Column { address, ..Column::default() })
    }

    /// The address of a copy of the elements at `positions`, as 64-bit numbers in a row. It goes to
    /// new working memory, or to `reused` memory that has room for it.
    pub(super) fn packed(
        &self,
        array: (&Array, u64),
        positions: Range<u64>,
        as_real: bool,
        reused: Option<u64>,
    ) -> Result<u64> {
        let (first, bytes) = (positions.start, 8 * (positions.end - positions.start) as usize);
        let address = reused.map_or_else(|| self.scratch(bytes), Ok)?;
        for some in self.launches(positions) {
            let numbers = address + 8 * (some.start - first);
            // SAFETY: the address came from `address_of`, and the working memory has room.
            unsafe { self.gpu.launcher().pack(array, some, as_real, (numbers, 0)) }?;
        }
        Ok(address)
    }

    /// The address of a copy, for which it waits.
    pub(super) fn upload<T: Copy>(&self, values: &[T]) -> Result<u64> {
        self.refuse_capture("a copy from the host")?;
        let address = self.scratch(size_of_val(values))?;
        // SAFETY: it has room.
        unsafe { self.gpu.queue.upload(values, address) }.map(|()| address)
    }

    /// The address of so many bytes of working memory.
    pub(super) fn scratch(&self, bytes: usize) -> Result<u64> {
        if let Some(allocate) = self.allocate {
            return allocate(bytes);
        }
        let allocation = Allocation::new(&self.gpu.queue, bytes)?;
        let address = allocation.address;
        self.held.borrow_mut().push(allocation);
        Ok(address)
    }

    fn launches(&self, Range { start, end }: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let longest = self.gpu.resident.properties.rows_per_launch(1);
        cut(end - start, longest).map(move |it| start + it.start..start + it.end)
    }
}

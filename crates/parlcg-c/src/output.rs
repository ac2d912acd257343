//! Where a call's values go, and the draw that puts them there.

use std::ffi::c_void;

use parlcg::internal::{Destination, GpuMemory, GpuWork, Request, draw};
use parlcg::{Gpu, Ids};

use crate::arguments::{array, checked, given};
use crate::devices::Devices;
use crate::parameter::{Arrays, Side};
use crate::status::{Result, bad_argument};
use crate::value_type::{Type, address_of, bytes_of, named};

/// Where work on GPU memory is queued. The stream and the memory must belong to the GPU's primary
/// context, which is the CUDA runtime's.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Queue {
    /// The GPU that holds the memory, as `cudaSetDevice` numbers it.
    gpu: i32,
    /// A `cudaStream_t` or `CUstream` of that GPU, or null for its legacy default stream.
    cuda_stream: *mut c_void,
}

/// What does a call's work.
#[derive(Clone, Copy)]
pub enum Maker<'a> {
    Devices(Option<&'a Devices>),
    Queue(Queue),
}

/// An array for a call to fill.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    pub maker: Maker<'a>,
    pub start: *mut c_void,
    pub value_type: Type,
}

impl Queue {
    pub unsafe fn work(self) -> Result<GpuWork<'static>> {
        let refusal = |_| bad_argument(format!("the GPU is {}, but must be 0 or more", self.gpu));
        let gpu = Gpu::open(self.gpu.try_into().map_err(refusal)?)?;
        // SAFETY: the caller's CUDA stream is this GPU's.
        Ok(unsafe { GpuWork::new(&gpu, self.cuda_stream, None) })
    }
}

impl Output<'_> {
    /// A list of ids or of steps, which lies where the array does.
    pub unsafe fn list<'a>(&self, start: *const u64, count: usize, name: &str) -> Result<Ids<'a>> {
        checked(start.cast_mut(), count, name)?;
        // SAFETY: the caller's list is as long as it says.
        unsafe {
            Ok(match self.maker {
                Maker::Devices(_) => array(start, count, name)?.into(),
                Maker::Queue(_) => Ids::on_gpu(start as u64, count)?,
            })
        }
    }

    /// Refuses a list of `rows` ids or steps that lies among the array's `count` values.
    pub fn refuse_overlap(&self, count: usize, list: *const u64, rows: usize) -> Result {
        let start = address_of(self.start, count, self.value_type)? as usize;
        let end = start.saturating_add(count * named(self.value_type)?.size());
        let list_end = list.addr().saturating_add(rows.saturating_mul(size_of::<u64>()));
        if count > 0 && !list.is_null() && start.max(list.addr()) < end.min(list_end) {
            return Err(bad_argument(
                "the array overlaps the list of ids or of steps: pass a copy",
            ));
        }
        Ok(())
    }

    /// Gives `write` the array, which has `count` values.
    pub unsafe fn with_destination<T>(
        &self,
        count: usize,
        write: impl FnOnce(Destination) -> Result<T>,
    ) -> Result<T> {
        let address = address_of(self.start, count, self.value_type)?;
        // SAFETY: the caller's array is as long as it says, and lies where the maker works.
        unsafe {
            match self.maker {
                Maker::Devices(devices) => {
                    let out = bytes_of(self.start, count, self.value_type)?;
                    write(Destination::Host(&given(devices, "the devices")?.0, out))
                }
                Maker::Queue(queue) => {
                    write(Destination::Gpu(GpuMemory::new(&queue.work()?, address, count)))
                }
            }
        }
    }

    /// Writes the `rows` of `request`, and returns the steps that items have then taken.
    pub unsafe fn write(
        &self,
        request: &Request,
        rows: usize,
        arrays: Option<&Arrays>,
    ) -> Result<u64> {
        let (width, value_type) = (request.width as usize, named(self.value_type)?);
        let count = rows.saturating_mul(width);
        address_of(self.start, count, self.value_type)?;
        // SAFETY: the caller's arrays are as long as it says, and lie where the maker works.
        unsafe {
            let write =
                |request: &Request| self.with_destination(count, |it| Ok(draw(request, it)?));
            let Some(arrays) = arrays else { return write(request) };
            let start = self.start.addr();
            let side = match self.maker {
                Maker::Devices(_) => Side::Host(start..start + count * value_type.size()),
                Maker::Queue(_) => Side::Gpu,
            };
            arrays.with_plan(value_type, [rows, width], side, |plan| {
                write(&Request { plan: Some(plan), ..*request })
            })
        }
    }
}

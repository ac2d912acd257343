//! Work on the caller's own GPU memory and CUDA stream.

use std::ffi::c_void;

use parlcg::{Gpu, Ids, with_value_type};

use crate::arguments::{checked, given};
use crate::distribution::Distribution;
use crate::key::Items;
use crate::status::{Result, Status, bad_argument, report};
use crate::stream::{Stream, row_width, typed};
use crate::sum::Sum;
use crate::value_type::{Type, address_of, named};

/// Where work on GPU memory is queued.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Queue {
    /// The GPU that holds the memory, as `cudaSetDevice` numbers it.
    gpu: i32,
    /// A `cudaStream_t` or `CUstream` of that GPU, or null for its legacy default stream.
    cuda_stream: *mut c_void,
}

/// As `parlcg_stream_fill`, into GPU memory. It queues the work, and does not wait for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlcg_stream_fill_gpu(
    stream: Option<&Stream>,
    first: u64,
    queue: Queue,
    out: *mut c_void,
    count: usize,
    value_type: Type,
) -> Status {
    report(|| {
        let (stream, out) = (typed(stream, value_type)?, address_of(out, count, value_type)?);
        let gpu = queue.open()?;
        // SAFETY: the caller's memory and CUDA stream are this GPU's.
        Ok(unsafe { gpu.fill_bytes_raw(stream, first.into(), out, count, queue.cuda_stream) }?)
    })
}

/// As `parlcg_stream_gather`, with both arrays in GPU memory. It does not wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlcg_stream_gather_gpu(
    stream: Option<&Stream>,
    ids: *const u64,
    id_count: usize,
    queue: Queue,
    out: *mut c_void,
    count: usize,
    value_type: Type,
) -> Status {
    report(|| {
        let (stream, out) = (typed(stream, value_type)?, address_of(out, count, value_type)?);
        checked(ids.cast_mut(), id_count, "the list of ids")?;
        let (width, gpu) = (row_width(count, id_count)?, queue.open()?);
        // SAFETY: the caller's memory and CUDA stream are this GPU's.
        Ok(unsafe {
            gpu.gather_bytes_raw(stream, ids as u64, id_count, width, out, queue.cuda_stream)
        }?)
    })
}

/// As `parlcg_items_draw`, with the array and any list of ids in GPU memory. It does not wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlcg_items_draw_gpu(
    items: Option<&mut Items>,
    distribution: Option<&Distribution>,
    queue: Queue,
    out: *mut c_void,
    count: usize,
    value_type: Type,
) -> Status {
    report(|| {
        let law = given(distribution, "the distribution")?.for_items()?;
        let (out, value_type) = (address_of(out, count, value_type)?, named(value_type)?);
        given(items, "the items")?.draw(
            // SAFETY: the caller's list of ids is on this GPU, and as long as it says.
            |ids, count| Ok(unsafe { Ids::on_gpu(ids as u64, count) }?),
            |items| {
                let gpu = queue.open()?;
                // SAFETY: the caller's memory and CUDA stream are this GPU's.
                Ok(unsafe {
                    gpu.draw_bytes_raw(items, law, value_type, out, count, queue.cuda_stream)
                }?)
            },
        )
    })
}

/// As `parlcg_sum_add`, of an array in GPU memory. The sum is on the host, so this waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlcg_sum_add_gpu(
    sum: Option<&mut Sum>,
    queue: Queue,
    values: *const c_void,
    count: usize,
    value_type: Type,
) -> Status {
    report(|| {
        let (sum, values) = (given(sum, "the sum")?, address_of(values, count, value_type)?);
        let gpu = queue.open()?;
        sum.merge(&with_value_type!(named(value_type)?, T => {
            // SAFETY: the caller's memory and CUDA stream are this GPU's.
            unsafe { gpu.exact_sum_raw::<T>(values, count, queue.cuda_stream) }?
        }))
    })
}

impl Queue {
    fn open(self) -> Result<Gpu> {
        let refusal = |_| bad_argument(format!("the GPU is {}, but must be 0 or more", self.gpu));
        Ok(Gpu::open(self.gpu.try_into().map_err(refusal)?)?)
    }
}

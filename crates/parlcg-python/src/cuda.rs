//! Filling another library's GPU memory.

use std::ffi::c_void;

use parlcg::{Gpu, Ids, Items};
use pyo3::prelude::*;

use crate::exception;
use crate::key::Draws;
use crate::values::Values;

/// Where an array lies, and the CUDA stream that orders the work on it.
#[derive(FromPyObject)]
pub struct Place {
    pub ordinal: usize,
    pub address: u64,
    pub cuda_stream: usize,
}

/// Queues the writing of `width` values, or of that many for each id in a list on the same GPU,
/// which is given as an address and a length.
#[pyfunction]
pub fn fill_gpu(
    py: Python<'_>,
    values: &Values,
    first: u128,
    ids: Option<(u64, usize)>,
    width: usize,
    place: Place,
) -> PyResult<()> {
    let Place { ordinal, address, cuda_stream } = place;
    // This stays on the calling thread, as a per-thread default stream needs.
    py.detach(|| {
        let (gpu, queue) = (Gpu::open(ordinal)?, cuda_stream as *mut c_void);
        // SAFETY: `_gpu.py`, the only caller, reads these addresses, lengths and streams from live,
        // contiguous arrays of the right type. Their allocators reuse memory in stream order.
        unsafe {
            match ids {
                None => gpu.fill_bytes_raw(&values.0, first, address, width, queue),
                Some((ids, count)) => gpu.gather_bytes_raw(
                    &values.0.strided(first, 1)?,
                    ids,
                    count,
                    width,
                    address,
                    queue,
                ),
            }
        }
    })
    .map_err(exception)
}

#[derive(FromPyObject)]
pub enum GpuIds {
    /// The first, the step and the count.
    Range(u64, i128, u64),
    /// The address and the count.
    Listed(u64, usize),
}

/// Queues the writing of `count` values, in a row for each item: what it draws after `steps_taken`
/// steps.
#[pyfunction]
pub fn draw_gpu(
    py: Python<'_>,
    draws: &Draws,
    ids: GpuIds,
    steps_taken: u64,
    count: usize,
    place: Place,
) -> PyResult<()> {
    let Place { ordinal, address, cuda_stream } = place;
    let Draws { key, distribution, value_type, .. } = draws;
    py.detach(|| {
        let (gpu, queue) = (Gpu::open(ordinal)?, cuda_stream as *mut c_void);
        // SAFETY: as in `fill_gpu`.
        unsafe {
            let ids = match ids {
                GpuIds::Range(first, step, count) => Ids::stepped(first, step, count)?,
                GpuIds::Listed(address, count) => Ids::on_gpu(address, count)?,
            };
            let mut items = Items::resume(*key, ids, steps_taken);
            gpu.draw_bytes_raw(&mut items, distribution, *value_type, address, count, queue)
        }
    })
    .map_err(exception)
}

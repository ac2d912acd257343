//! Adding up another library's GPU memory.

use std::ffi::c_void;

use parlcg::Gpu;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::cuda::Place;
use crate::exception;
use crate::sum::Sum;

/// The exact sum of the `count` values at `place`.
#[pyfunction]
pub fn sum_gpu(py: Python<'_>, type_name: &str, count: usize, place: Place) -> PyResult<Sum> {
    let exact_sum_raw = match type_name {
        "float64" => Gpu::exact_sum_raw::<f64>,
        "float32" => Gpu::exact_sum_raw::<f32>,
        "int64" => Gpu::exact_sum_raw::<i64>,
        "int32" => Gpu::exact_sum_raw::<i32>,
        "uint64" => Gpu::exact_sum_raw::<u64>,
        "uint32" => Gpu::exact_sum_raw::<u32>,
        _ => return Err(PyTypeError::new_err(format!("no kernel adds {type_name}"))),
    };
    let Place { ordinal, address, cuda_stream } = place;
    // This stays on the calling thread, as a per-thread default stream needs.
    py.detach(|| {
        let gpu = Gpu::open(ordinal)?;
        // SAFETY: `_terms.py`, the only caller, reads these from a live, contiguous array.
        unsafe { exact_sum_raw(&gpu, address, count, cuda_stream as *mut c_void) }
    })
    .map(Sum)
    .map_err(exception)
}

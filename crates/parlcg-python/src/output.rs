//! The array that a call fills.

use parlcg::ValueType;
use pyo3::prelude::*;

use crate::arrays::{GpuArray, HostArray, Operand, dtype_of};
use crate::package::{ask, require, tuple_text};

/// The memory of `out`, if it may be written.
pub fn memory_of<'py>(out: &Bound<'py, PyAny>) -> PyResult<Operand<'py>> {
    match HostArray::plain(out) {
        Some(array) => Ok(Operand::Host(array)),
        None => Operand::of(ask!(out.py(), _arrays.output, (out,))?),
    }
}

/// Refuses an `out` that has another shape.
pub fn check_shape(out: Option<&Operand>, shape: &[usize]) -> PyResult<()> {
    let own = out.map_or(shape, Operand::shape);
    require!(
        own == shape,
        PyValueError,
        "the result has shape {}, but out has {}",
        tuple_text(shape),
        tuple_text(own)
    );
    Ok(())
}

/// A new array, where the first of `beside` is, or else on the host. A library whose CUDA streams are
/// known goes first.
pub fn new_array<'py, 'a>(
    py: Python<'py>,
    (shape, value_type): (&[usize], ValueType),
    beside: impl Iterator<Item = &'a GpuArray>,
) -> PyResult<Operand<'py>> {
    let Some(first) = beside.min_by_key(|it| it.cuda_stream.is_none()) else {
        return HostArray::empty(py, shape, value_type).map(Operand::Host);
    };
    let dtype = dtype_of(value_type).expect("arrays hold the call's types");
    first.empty_beside(py, shape, dtype).map(Operand::Gpu)
}

/// Refuses an `input` that work on `out` cannot read. `what` is the subject and verb for that one, and
/// `others` the name of this.
pub fn check_beside(
    py: Python,
    (what, input): (&str, &GpuArray),
    (others, out): (&str, &Operand),
) -> PyResult<()> {
    let is_beside = out.on_gpu().is_some_and(|out| input.is_beside(out));
    require!(
        is_beside,
        PyValueError,
        "{what} in {}, so {others} must be too: move one",
        input.device_label(py)?
    );
    Ok(())
}

/// Waits for the work on `out` if one of the arrays' CUDA streams are unknown.
pub fn wait_if_foreign<'a>(
    py: Python,
    out: &'a GpuArray,
    inputs: impl Iterator<Item = &'a GpuArray>,
) -> PyResult<()> {
    if inputs.chain([out]).any(|it| it.cuda_stream.is_none()) { out.wait(py) } else { Ok(()) }
}

/// A new array, once it is filled, as its library has it.
pub fn delivered<'py>(py: Python<'py>, array: Operand<'py>) -> PyResult<Bound<'py, PyAny>> {
    match array {
        Operand::Host(array) => Ok(array.0.into_any()),
        Operand::Gpu(array) => match array.get() {
            GpuArray { cuda_stream: None, library, owner, dtype, .. } => {
                library.bind(py).call_method1("adopt", (owner, &**dtype))
            }
            array => Ok(array.owner.bind(py).clone()),
        },
    }
}

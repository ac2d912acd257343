//! `parlcg._native`: the library with its types erased. The Python code checks the arguments.

#![cfg(feature = "extension")]

#[allow(unsafe_code)]
mod cuda;
#[allow(unsafe_code)]
mod cuda_sum;
mod few;
mod generator;
mod host;
mod key;
#[allow(unsafe_code)]
mod numpy_rng;
mod sum;
mod values;
#[allow(unsafe_code)]
mod varying;

use parlcg::{Algorithm, Error, ErrorKind};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("NAMES", Algorithm::NAMED.iter().map(|it| it.name()).collect::<Vec<_>>())?;
    module.add_class::<generator::Generator>()?;
    module.add_class::<host::Devices>()?;
    module.add_class::<key::Draws>()?;
    module.add_class::<key::Key>()?;
    module.add_class::<numpy_rng::NumpyRng>()?;
    module.add_class::<sum::Sum>()?;
    module.add_class::<values::Values>()?;
    module.add_function(wrap_pyfunction!(cuda_sum::sum_gpu, module)?)?;
    module.add_function(wrap_pyfunction!(few::few_draws, module)?)?;
    module.add_function(wrap_pyfunction!(few::few_values, module)?)?;
    module.add_function(wrap_pyfunction!(host::fill_lines, module)?)?;
    module.add_function(wrap_pyfunction!(key::item_spawn_key, module)?)?;
    module.add_function(wrap_pyfunction!(varying::whole_parameters, module)?)?;
    module.add_function(wrap_pyfunction!(varying::words_of, module)?)?;
    module.add_function(wrap_pyfunction!(varying::check_host, module)?)?;
    module.add_function(wrap_pyfunction!(varying::apply_host, module)?)?;
    module.add_function(wrap_pyfunction!(varying::check_gpu, module)?)?;
    module.add_function(wrap_pyfunction!(varying::apply_gpu, module)?)?;
    module.add_function(wrap_pyfunction!(cuda::draw_gpu, module)?)?;
    module.add_function(wrap_pyfunction!(cuda::fill_gpu, module)?)
}

fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    match error.kind() {
        ErrorKind::Parameter => PyValueError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

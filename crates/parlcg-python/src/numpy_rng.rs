//! NumPy's own values, for `default_rng`.

use std::ffi::c_void;

use numpy::PyReadwriteArray1;
use parlcg::{Gpu, NumpyMethod, ValueType};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::cuda::Place;
use crate::exception;
use crate::generator::Generator;
use crate::host::Devices;

/// A copy of a bit generator's state, which fills move on.
#[pyclass(module = "parlcg._native")]
pub struct NumpyRng(parlcg::NumpyRng);

/// A method's name, its parameters, and the name of its type.
#[derive(FromPyObject)]
struct NamedMethod<'py>(String, Bound<'py, PyAny>, String);

impl NamedMethod<'_> {
    fn read(&self) -> PyResult<(NumpyMethod, ValueType)> {
        use ValueType::{F32, F64, I32, I64, U32, U64};
        let Self(name, parameters, type_name) = self;
        let unknown = || PyValueError::new_err(format!("there is no {name} of {type_name}"));
        let method = match name.as_str() {
            "random" => NumpyMethod::Random,
            "standard_normal" => NumpyMethod::StandardNormal,
            "standard_exponential" => NumpyMethod::Exponential { scale: 1.0 },
            "exponential" => {
                parameters.extract().map(|(scale,)| NumpyMethod::Exponential { scale })?
            }
            "normal" => {
                parameters.extract().map(|(loc, scale)| NumpyMethod::Normal { loc, scale })?
            }
            "uniform" => {
                parameters.extract().map(|(low, high)| NumpyMethod::Uniform { low, high })?
            }
            "integers" => {
                parameters.extract().map(|(low, high)| NumpyMethod::Integers { low, high })?
            }
            _ => return Err(unknown()),
        };
        let value_type =
            [F64, F32, I64, I32, U64, U32].into_iter().find(|it| it.name() == type_name);
        Ok((method, value_type.ok_or_else(unknown)?))
    }
}

#[pymethods]
impl NumpyRng {
    #[new]
    fn new(generator: &Generator, has_uint32: bool, uinteger: u32) -> PyResult<Self> {
        let mut rng = parlcg::NumpyRng::new(generator.0.clone()).map_err(exception)?;
        (rng.has_uint32, rng.uinteger) = (has_uint32, uinteger);
        Ok(Self(rng))
    }

    /// NumPy's `state`, `has_uint32` and `uinteger`.
    fn state(&self) -> (u128, u8, u32) {
        (self.0.generator().state()[0], self.0.has_uint32.into(), self.0.uinteger)
    }

    fn fill(
        &mut self,
        method: NamedMethod,
        devices: &Devices,
        mut out: PyReadwriteArray1<u8>,
    ) -> PyResult<()> {
        let (py, (method, value_type), out) = (out.py(), method.read()?, out.as_slice_mut()?);
        devices.run(py, |it| it.fill_numpy_bytes(&mut self.0, method, value_type, out))
    }

    fn fill_gpu(
        &mut self,
        py: Python<'_>,
        method: NamedMethod,
        count: usize,
        place: Place,
    ) -> PyResult<()> {
        let ((method, value_type), Place { ordinal, address, cuda_stream }) =
            (method.read()?, place);
        py.detach(|| {
            let (gpu, queue) = (Gpu::open(ordinal)?, cuda_stream as *mut c_void);
            // SAFETY: the only caller reads the address, count and stream from a live, contiguous
            // array of this type.
            unsafe {
                gpu.fill_numpy_bytes_raw(&mut self.0, method, value_type, address, count, queue)
            }
        })
        .map_err(exception)
    }
}

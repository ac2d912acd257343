//! NumPy's own values, for `default_rng`.

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use parlcg::internal::{numpy_choice, numpy_sample, numpy_shuffle};
use parlcg::{Algorithm, Generator, NumpyMethod, ValueType};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{HostArray, Operand, value_type_named};
use crate::devices::{Devices, cpu};
use crate::package::{exception, with_other_threads};

/// One thread makes all the values of a call in one part, so Ctrl-C is seen between pieces this long.
const PIECE: usize = 256 << 20;

/// A copy of a bit generator's state, which fills move on.
#[pyclass(module = "parlcg._native")]
pub struct NumpyRng(parlcg::NumpyRng);

/// A method's name, its parameters, and its dtype.
#[derive(FromPyObject)]
struct NamedMethod<'py>(String, Bound<'py, PyAny>, String);

impl NamedMethod<'_> {
    fn read(&self) -> PyResult<(NumpyMethod, ValueType)> {
        let Self(name, parameters, dtype) = self;
        let unknown = || PyValueError::new_err(format!("there is no {name} of {dtype}"));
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
        Ok((method, value_type_named(dtype).ok_or_else(unknown)?))
    }
}

#[pymethods]
impl NumpyRng {
    /// From a bit generator's `state`.
    #[new]
    fn new(state: &Bound<PyDict>) -> PyResult<Self> {
        let (py, state) = (state.py(), state.as_any());
        let name = state.get_item(intern!(py, "bit_generator"))?;
        let algorithm =
            if name.eq(intern!(py, "PCG64"))? { Algorithm::Pcg64 } else { Algorithm::Pcg64Dxsm };
        let numbers = state.get_item(intern!(py, "state"))?;
        let number = |name| numbers.get_item(name)?.extract::<u128>();
        let words = [number(intern!(py, "state"))?, number(intern!(py, "inc"))?];
        let generator = algorithm.at_state(&words).map_err(exception)?;
        let mut rng = parlcg::NumpyRng::new(generator).map_err(exception)?;
        rng.has_uint32 = state.get_item(intern!(py, "has_uint32"))?.is_truthy()?;
        rng.uinteger = state.get_item(intern!(py, "uinteger"))?.extract()?;
        Ok(Self(rng))
    }

    /// The same dictionary, after so many more `steps`.
    #[pyo3(signature = (steps = 0))]
    fn state<'py>(&self, py: Python<'py>, steps: u64) -> PyResult<Bound<'py, PyDict>> {
        let mut generator = self.0.generator().clone();
        generator.jump_steps(steps.into());
        let is_plain = generator.algorithm() == Algorithm::Pcg64;
        let (state, numbers, words) = (PyDict::new(py), PyDict::new(py), generator.state());
        numbers.set_item(intern!(py, "state"), words[0])?;
        numbers.set_item(intern!(py, "inc"), words[1])?;
        let name = if is_plain { intern!(py, "PCG64") } else { intern!(py, "PCG64DXSM") };
        state.set_item(intern!(py, "bit_generator"), name)?;
        state.set_item(intern!(py, "state"), numbers)?;
        state.set_item(intern!(py, "has_uint32"), u8::from(self.0.has_uint32))?;
        state.set_item(intern!(py, "uinteger"), self.0.uinteger)?;
        Ok(state)
    }

    /// The halves of steps from here to a later `state`.
    fn halves_to(&self, state: &Bound<PyDict>) -> PyResult<i128> {
        let Self(later) = Self::new(state)?;
        let steps = self.0.generator().distance(later.generator()).map_err(exception)?;
        Ok(2 * steps as i128 + i128::from(self.0.has_uint32) - i128::from(later.has_uint32))
    }

    /// Shuffles the rows of a contiguous array of bytes.
    fn shuffle(&mut self, py: Python, rows: Bound<PyUntypedArray>, size: usize) -> PyResult<()> {
        let mut rows = HostArray(rows);
        let bytes = rows.bytes_mut()?;
        with_other_threads(py, bytes.len(), || numpy_shuffle(&cpu(), &mut self.0, bytes, size))
            .map_err(exception)
    }

    /// Fills a new `int64` array with distinct numbers below `population`.
    fn sample(
        &mut self,
        population: u32,
        shuffles: bool,
        out: Bound<PyUntypedArray>,
    ) -> PyResult<()> {
        let (py, mut out) = (out.py(), HostArray(out));
        let out = out.numbers_mut()?;
        with_other_threads(py, out.len(), || {
            numpy_sample(&cpu(), &mut self.0, (population, shuffles), out)
        })
        .map_err(exception)
    }

    /// Fills a new `int64` array with positions in `weights`, unless NumPy might refuse those.
    fn choose(
        &mut self,
        weights: Bound<PyUntypedArray>,
        replaces: bool,
        devices: &Devices,
        out: Bound<PyUntypedArray>,
    ) -> PyResult<bool> {
        let (py, weights, mut out) = (out.py(), HostArray(weights), HostArray(out));
        let (weights, out) = (bytemuck::cast_slice(weights.numbers()), out.numbers_mut()?);
        devices
            .run(py, out.len(), |it| numpy_choice(it, &mut self.0, (weights, replaces), out))
            .map_err(exception)
    }

    /// Fills a contiguous array of the method's dtype.
    fn fill(&mut self, method: NamedMethod, devices: &Devices, out: Bound<PyAny>) -> PyResult<()> {
        let (py, (method, of)) = (out.py(), method.read()?);
        match Operand::of(out)? {
            Operand::Gpu(array) => {
                array.get().fill_numpy(py, &mut self.0, (method, of)).map_err(exception)
            }
            Operand::Host(mut array) => {
                array.bytes_mut()?.chunks_mut(PIECE).try_for_each(|piece| {
                    py.check_signals()?;
                    let count = piece.len() / of.size();
                    devices
                        .run(py, count, |it| it.fill_numpy_bytes(&mut self.0, method, of, piece))
                        .map_err(exception)
                })
            }
        }
    }
}

/// Scales each row of a new array of floats to a sum of 1, with the roundings of NumPy's `dirichlet`.
#[pyfunction]
pub fn normalise_rows(rows: Bound<PyUntypedArray>) -> PyResult<()> {
    let (py, width, mut rows) =
        (rows.py(), rows.shape().last().map_or(1, |&it| it.max(1)), HostArray(rows));
    let numbers: &mut [f64] = bytemuck::cast_slice_mut(rows.numbers_mut()?);
    py.detach(|| {
        for row in numbers.chunks_mut(width) {
            let inverse = 1.0 / row.iter().sum::<f64>();
            row.iter_mut().for_each(|it| *it *= inverse);
        }
    });
    Ok(())
}

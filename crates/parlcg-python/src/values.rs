//! Streams whose type is known only at run time.

use parlcg::{AnyGenerator, Law, Stream, ValueType};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::exception;
use crate::generator::Generator;

/// What makes a [`Stream`], checked.
#[pyclass(frozen, module = "parlcg._native")]
pub struct Values {
    pub rng: AnyGenerator,
    pub law: Law,
    pub value_type: ValueType,
}

/// Evaluates `$body`, which gives a `parlcg::Result`, with the typed stream of some [`Values`].
macro_rules! with_stream {
    ($values:expr, $stream:ident => $body:expr) => {
        parlcg::with_value_type!($values.value_type, T => {
            Stream::<T>::from_law($values.rng.clone(), $values.law).and_then(|$stream| $body)
        })
    };
}
pub(crate) use with_stream;

#[pymethods]
impl Values {
    #[new]
    fn new(rng: &Generator, law: &str, numbers: &Bound<'_, PyAny>, name: &str) -> PyResult<Self> {
        use ValueType::{F32, F64, I32, I64, U32, U64};
        let law = match law {
            "native" => Law::Native,
            "standard" => Law::Standard,
            "floats" => numbers.extract().map(|(low, high)| Law::Floats(low, high))?,
            "integers" => numbers.extract().map(|(low, high)| Law::Integers(low, high))?,
            "normal" => numbers.extract().map(|(mean, sd)| Law::Normal(mean, sd))?,
            "exponential" => numbers.extract().map(|(scale,)| Law::ExponentialScale(scale))?,
            _ => return Err(PyValueError::new_err(format!("there is no law {law}"))),
        };
        let value_type = [U32, U64, I32, I64, F32, F64].into_iter().find(|it| it.name() == name);
        let unknown = || PyValueError::new_err(format!("there is no type {name}"));
        let values = Self { rng: rng.0.clone(), law, value_type: value_type.ok_or_else(unknown)? };
        with_stream!(values, _stream => Ok(())).map_err(exception)?;
        Ok(values)
    }
}

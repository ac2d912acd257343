//! What one of Python's methods asks for, apart from its arguments.

use parlcg::internal::find_signature;
use parlcg::{AnyGenerator, ValueType};
use parlcg_core::internal::{Domain, Number, Row, Signature};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::argument::Argument;
use crate::arrays::{Operand, dtype_of, value_type_named};
use crate::package::{ask, exception, require};

/// A method of streams and items.
#[pyclass(frozen, module = "parlcg._native")]
pub struct Method {
    #[pyo3(get)]
    pub name: String,
    /// It is `None` for a generator's native output.
    pub distribution: Option<(Row, &'static Signature)>,
    /// The first is the default.
    types: Vec<ValueType>,
    #[pyo3(get)]
    parameters: Vec<String>,
    /// Whether the last parameter is an end of a range that includes it.
    #[pyo3(get)]
    endpoint: bool,
}

type Definition<'a> = (&'a str, Option<&'a str>, Vec<&'a str>, &'a [String], bool);

#[pymethods]
impl Method {
    #[new]
    #[pyo3(signature = (name, distribution, dtypes, parameters, endpoint = false))]
    fn new(
        name: String,
        distribution: Option<&str>,
        dtypes: Vec<String>,
        parameters: Vec<String>,
        endpoint: bool,
    ) -> PyResult<Self> {
        let distribution = distribution.map(|it| find_signature(it, parameters.len()));
        let types = dtypes.iter().filter_map(|it| value_type_named(it)).collect();
        Ok(Self {
            name,
            distribution: distribution.transpose().map_err(exception)?,
            types,
            parameters,
            endpoint,
        })
    }

    /// Which of its parameters are whole numbers.
    #[getter]
    fn wholes(&self) -> Vec<bool> {
        (0..self.parameters.len()).map(|at| self.is_whole(at)).collect()
    }

    #[getter(distribution)]
    fn distribution_name(&self) -> Option<&str> {
        self.distribution.map(|it| it.1.name)
    }

    #[getter]
    fn dtypes(&self) -> Vec<&str> {
        self.types.iter().filter_map(|&it| dtype_of(it)).collect()
    }

    fn __getnewargs__(&self) -> Definition<'_> {
        (&self.name, self.distribution_name(), self.dtypes(), &self.parameters, self.endpoint)
    }
}

impl Method {
    pub fn takes_weights(&self) -> bool {
        self.distribution.is_some_and(|it| it.1.domain == Domain::Weights)
    }

    /// Whether it gives integers in a range.
    pub fn is_integers(&self) -> bool {
        self.distribution.is_some_and(|it| it.0 == Row::Uniform) && self.is_whole(0)
    }

    /// Whether its values may be floats, which need only be rounded to give narrower ones.
    pub fn rounds_to_halves(&self) -> bool {
        let is_bounded = |row| matches!(row, Row::Standard | Row::Uniform);
        self.types.contains(&ValueType::F32)
            && self.distribution.is_some_and(|it| !is_bounded(it.0))
    }

    /// The type of the values, for the `dtype` and the `out` of a call.
    pub fn value_type(
        &self,
        generator: Option<&AnyGenerator>,
        dtype: Option<&Bound<PyAny>>,
        out: Option<&Operand>,
    ) -> PyResult<ValueType> {
        let native = generator.filter(|_| self.distribution.is_none()).map(|it| [it.native_type()]);
        let types = native.as_ref().map_or(&self.types[..], |it| it);
        require!(
            types[0] != ValueType::U128,
            PyTypeError,
            "arrays cannot hold this LCG's 128-bit output: use bits() or native_bits"
        );
        let allowed = |found: Option<ValueType>, name: &dyn Fn() -> String| {
            found.filter(|it| types.contains(it)).ok_or_else(|| {
                let own = Vec::from_iter(types.iter().filter_map(|&it| dtype_of(it))).join(" or ");
                let hint = if native.is_some() { "; bits() gives other integers" } else { "" };
                PyTypeError::new_err(format!("{}() gives {own}, not {}{hint}", self.name, name()))
            })
        };
        let named = dtype.map(|it| ask!(it.py(), _arrays.dtype_name, (it,))).transpose()?;
        let named: Option<&str> = named.as_ref().map(|it| it.extract()).transpose()?;
        let Some(out) = out else {
            return named.map_or(Ok(types[0]), |it| allowed(value_type_named(it), &|| it.into()));
        };
        let held = out.element().and_then(parlcg::internal::Array::value_type_of);
        if let Some(named) = named.filter(|&it| value_type_named(it) != held) {
            return Err(PyTypeError::new_err(format!(
                "dtype is {named}, but out holds {}",
                out.dtype()
            )));
        }
        allowed(held, &|| out.dtype())
    }

    pub fn arguments<'py>(&self, given: &Bound<'py, PyTuple>) -> PyResult<Vec<Argument<'py>>> {
        let mut arguments = Vec::with_capacity(given.len());
        for (at, argument) in given.iter().enumerate() {
            let is_end = self.endpoint && at + 1 == given.len();
            arguments.push(match (self.argument(at, &argument)?, i128::from(is_end)) {
                (Argument::Number(Number::Whole(it)), more) => {
                    Argument::Number(Number::Whole(it + more))
                }
                (Argument::Array(array, added), more) => Argument::Array(array, added + more),
                (real, _) => real,
            });
        }
        Ok(arguments)
    }

    fn argument<'py>(&self, at: usize, given: &Bound<'py, PyAny>) -> PyResult<Argument<'py>> {
        if self.takes_weights() {
            return Ok(Argument::Array(Operand::of(given.clone())?, 0));
        }
        Argument::of(&self.parameters[at], given, self.is_whole(at))
    }

    fn is_whole(&self, at: usize) -> bool {
        self.distribution.is_some_and(|it| it.1.domain.is_whole(at, self.types[0]))
    }
}

//! Exact sums, and those of host arrays.

use numpy::{Element, PyReadonlyArray1};
use parlcg::{Cpu, Merge, SumError, Value};
use parlcg_core::internal::digits;
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;

use crate::exception;

/// An exact sum, which never changes.
#[pyclass(frozen, module = "parlcg._native")]
pub struct Sum(pub parlcg::Sum);

#[derive(FromPyObject)]
enum AnyArray<'py> {
    F64(PyReadonlyArray1<'py, f64>),
    F32(PyReadonlyArray1<'py, f32>),
    I64(PyReadonlyArray1<'py, i64>),
    I32(PyReadonlyArray1<'py, i32>),
    U64(PyReadonlyArray1<'py, u64>),
    U32(PyReadonlyArray1<'py, u32>),
}

#[pymethods]
impl Sum {
    #[new]
    fn new(digits: Vec<i128>, terms: u64, non_finite_terms: u64) -> PyResult<Self> {
        let damaged = || PyValueError::new_err("the sum is damaged: its total exceeds its terms");
        digits::join(&digits, terms, non_finite_terms).map(Self).ok_or_else(damaged)
    }

    #[staticmethod]
    fn of_array(array: AnyArray<'_>) -> PyResult<Self> {
        match array {
            AnyArray::F64(array) => total(&array),
            AnyArray::F32(array) => total(&array),
            AnyArray::I64(array) => total(&array),
            AnyArray::I32(array) => total(&array),
            AnyArray::U64(array) => total(&array),
            AnyArray::U32(array) => total(&array),
        }
    }

    /// The arguments that make this sum again.
    fn parts(&self) -> (Vec<i128>, u64, u64) {
        let (digits, non_finite_terms) = digits::split(&self.0);
        (digits.into(), self.0.terms(), non_finite_terms)
    }

    fn merged(&self, other: &Self) -> Self {
        let mut sum = self.0;
        sum.merge(&other.0);
        Self(sum)
    }

    fn value(&self) -> PyResult<f64> {
        self.0.value().map_err(|error| match error {
            SumError::Overflow => PyOverflowError::new_err(error.to_string()),
            _ => exception(error),
        })
    }
}

fn total<T: Value + Element>(array: &PyReadonlyArray1<T>) -> PyResult<Sum> {
    let values = array.as_slice()?;
    array.py().detach(|| Cpu::new().exact_sum(values)).map(Sum).map_err(exception)
}

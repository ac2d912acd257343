//! `parlcg.math`, and directions.

use parlcg::ValueType;
use parlcg::internal::{Array, Destination, Element, Formula, compute, with_default_float_mode};
use parlcg_core::internal::{Choice, Elementary, Number};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyTuple};

use crate::argument::{Argument, common_shape, with_broadcast};
use crate::arrays::{HostArray, Operand, dtype_of, value_type_named};
use crate::call::count_of;
use crate::devices::Devices;
use crate::output::{check_beside, check_shape, delivered, memory_of, new_array, wait_if_foreign};
use crate::package::{ask, exception, require};

/// The function with this tag, of one or two `arguments`.
#[pyfunction]
pub fn apply<'py>(
    function: u32,
    arguments: &Bound<'py, PyTuple>,
    out: Option<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, function, mut foreign) = (arguments.py(), Elementary::from_tag(function), None);
    let mut read = |at: usize| -> PyResult<Argument> {
        let given = arguments.get_item(at)?;
        if given.is_exact_instance_of::<PyFloat>() || given.is_instance_of::<PyInt>() {
            return Ok(Argument::Number(Number::Real(given.extract()?)));
        }
        let array = match HostArray::plain(&given) {
            Some(array) => Operand::Host(array),
            None => {
                Operand::of(ask!(py, _arrays.reals, (["x", "y"][at], &*foreign.insert(given)))?)?
            }
        };
        Ok(Argument::Array(array, 0))
    };
    let given = [
        read(0)?,
        if arguments.len() > 1 { read(1)? } else { Argument::Number(Number::Real(0.0)) },
    ];
    if let ([Argument::Number(Number::Real(x)), Argument::Number(Number::Real(y))], None) =
        (&given, &out)
    {
        return Ok(PyFloat::new(py, with_default_float_mode(|| function.of(*x, *y))).into_any());
    }

    let (memory, arrays) =
        (out.as_ref().map(memory_of).transpose()?, given.iter().filter_map(Argument::array));
    let is_narrow =
        |it: &Operand| matches!(it.element(), Some(Element::F32 | Element::F16 | Element::Bf16));
    // As in NumPy, a number takes the type of the arrays.
    let value_type = match arrays.clone().next() {
        Some(_) if arrays.clone().all(is_narrow) => ValueType::F32,
        None if memory.as_ref().is_some_and(is_narrow) => ValueType::F32,
        _ => ValueType::F64,
    };
    let shape = common_shape(arrays.clone().chain(&memory).map(Operand::shape));
    let result = target(py, (&shape, value_type), memory, arrays.clone())?;
    with_broadcast(&given, &shape, Some(&result), |given| {
        fill(py, &Formula::Function(function, [given[0], given[1]]), value_type, &result, arrays)
    })?;
    match (out, &result, foreign) {
        (Some(out), ..) => Ok(out),
        (None, Operand::Host(array), Some(like)) => ask!(py, _arrays.result_like, (&array.0, like)),
        (None, Operand::Host(array), None) if shape.is_empty() => array.0.get_item(()),
        _ => delivered(py, result),
    }
}

/// The directions of `words`, which are a new array whose last axis has those of each.
#[pyfunction]
pub fn directions<'py>(
    words: &Bound<'py, PyAny>,
    dtype: &str,
    out: Option<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, words) =
        (words.py(), Operand::of(ask!(words.py(), _arrays.reals, ("words", words))?)?);
    let (value_type, mut shape) =
        (value_type_named(dtype).expect("it is a float"), words.shape().to_vec());
    let dimensions = shape.pop().expect("they have an axis") + 1;
    shape.push(dimensions);
    let memory = out.as_ref().map(memory_of).transpose()?;
    let result = target(py, (&shape, value_type), memory, [&words].into_iter())?;
    let ordered = words.in_c_order()?;
    fill(
        py,
        &Formula::Directions(dimensions, ordered.array()?),
        value_type,
        &result,
        [&words].into_iter(),
    )?;
    out.map_or_else(|| delivered(py, result), Ok)
}

/// The memory of `out` once it is checked, or else a new array beside the `inputs`.
fn target<'py: 'a, 'a>(
    py: Python<'py>,
    (shape, value_type): (&[usize], ValueType),
    out: Option<Operand<'py>>,
    inputs: impl Iterator<Item = &'a Operand<'py>> + Clone,
) -> PyResult<Operand<'py>> {
    let mut on_gpus = inputs.filter_map(Operand::on_gpu);
    check_shape(out.as_ref(), shape)?;
    let (others, result) = match out {
        Some(out) => ("out", out),
        None => ("the other", new_array(py, (shape, value_type), on_gpus.clone())?),
    };
    let (dtype, held) = (dtype_of(value_type).unwrap_or_default(), result.element());
    require!(
        held.and_then(Array::value_type_of) == Some(value_type),
        PyTypeError,
        "the result is {dtype}, but out holds {}",
        result.dtype()
    );
    on_gpus.try_for_each(|it| check_beside(py, ("an argument is", it), (others, &result)))?;
    result.on_gpu().map_or(Ok(()), |it| it.check_as_out()).map(|()| result)
}

fn fill<'py: 'a, 'a>(
    py: Python<'py>,
    formula: &Formula,
    of: ValueType,
    result: &'a Operand<'py>,
    inputs: impl Iterator<Item = &'a Operand<'py>>,
) -> PyResult<()> {
    match result {
        Operand::Host(array) => {
            let mut array = array.clone();
            let (count, bytes) = (count_of(result.shape()), array.bytes_mut()?);
            let job = |devices: &_| compute(formula, of, Destination::Host(devices, bytes));
            Devices::usual().run(py, count, job).map_err(exception)
        }
        Operand::Gpu(array) => {
            array.get().compute(py, formula, of).map_err(exception)?;
            wait_if_foreign(py, array.get(), inputs.filter_map(Operand::on_gpu))
        }
    }
}

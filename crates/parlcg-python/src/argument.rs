//! An argument that is one number or an array.

use parlcg::internal::raised;
use parlcg::{Parameter, PerValue};
use parlcg_core::internal::Number;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyTuple};

use crate::arrays::{HostArray, Operand, Ordered};
use crate::package::ask;

pub enum Argument<'py> {
    Number(Number),
    /// An array, and what is to be added to each of its whole numbers.
    Array(Operand<'py>, i128),
}

impl<'py> Argument<'py> {
    /// Reads the parameter `name`.
    pub fn of(name: &str, given: &Bound<'py, PyAny>, is_whole: bool) -> PyResult<Self> {
        if let Ok(real) = given.cast_exact::<PyFloat>()
            && !is_whole
        {
            return Ok(Self::Number(Number::Real(real.value())));
        }
        if let Ok(Ok(whole)) = given.cast_exact::<PyInt>().map(|it| it.extract::<i64>()) {
            return Ok(Self::Number(Number::Whole(whole.into())));
        }
        let array = HostArray::plain(given).filter(|it| !is_whole || it.holds_integers());
        if let Some(array) = array.map(Operand::Host).filter(|it| !it.shape().is_empty()) {
            return Ok(Self::Array(array, 0));
        }
        let checked = ask!(given.py(), _arrays.parameter, (name, given, is_whole))?;
        Ok(match checked.cast_exact::<PyTuple>() {
            Ok(pair) => Self::Array(Operand::of(pair.get_item(0)?)?, pair.get_item(1)?.extract()?),
            Err(_) if is_whole => Self::Number(Number::Whole(checked.extract()?)),
            Err(_) => Self::Number(Number::Real(checked.extract()?)),
        })
    }

    pub fn array(&self) -> Option<&Operand<'py>> {
        if let Self::Array(array, _) = self { Some(array) } else { None }
    }
}

/// The shape to which these broadcast together, if they do.
pub fn common_shape<'a>(shapes: impl Iterator<Item = &'a [usize]> + Clone) -> Vec<usize> {
    let mut shape = vec![1; shapes.clone().map(<[_]>::len).max().unwrap_or(0)];
    for own in shapes {
        for (all, &own) in shape.iter_mut().rev().zip(own.iter().rev()) {
            *all = if own == 1 { *all } else { own };
        }
    }
    shape
}

/// Gives `body` the `arguments`, once they are broadcast to `shape`. What `out` is about to overwrite is
/// copied.
pub fn with_broadcast<'py, T>(
    arguments: &[Argument<'py>],
    shape: &[usize],
    out: Option<&Operand<'py>>,
    body: impl FnOnce(Vec<PerValue>) -> PyResult<T>,
) -> PyResult<T> {
    let arrays = arguments.iter().filter_map(Argument::array);
    let ordered = arrays.map(|array| array.apart_from(out)?.broadcast(shape));
    let ordered = ordered.collect::<PyResult<Vec<Ordered>>>()?;
    let mut arrays = ordered.iter();
    let given = arguments.iter().map(|argument| match *argument {
        Argument::Number(Number::Real(real)) => Ok(Parameter::from(real).into()),
        Argument::Number(Number::Whole(whole)) => Ok(Parameter::from(whole).into()),
        Argument::Array(_, added) => {
            Ok(raised(arrays.next().expect("each has one").array()?.into(), added))
        }
    });
    body(given.collect::<PyResult<_>>()?)
}

//! Calling the Python package, and raising Python's errors.

use parlcg::internal::Refusal;
use parlcg::internal::tally::OutOfRange;
use parlcg::{Error, ErrorKind, TallyError};
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// Calls a function of one of the package's modules, with a tuple of arguments.
macro_rules! ask {
    ($py:expr, $module:ident.$function:ident, $arguments:expr) => {{
        static FUNCTION: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        FUNCTION
            .import($py, concat!("parlcg.", stringify!($module)), stringify!($function))
            .and_then(|function| function.call1($arguments))
    }};
}
pub(crate) use ask;

/// Returns this exception, with this message, unless the condition holds.
macro_rules! require {
    ($condition:expr, $exception:ident, $($message:tt)+) => {
        if !$condition {
            return Err(pyo3::exceptions::$exception::new_err(format!($($message)+)));
        }
    };
}
pub(crate) use require;

pub fn exception(error: impl Into<Error>) -> PyErr {
    exception_at(error.into(), |position| position.to_string())
}

/// `index` names the value at the position of a refused element.
pub fn exception_at(error: Error, index: impl FnOnce(u64) -> String) -> PyErr {
    let (kind, cause) = (error.kind(), error.into_inner());
    if cause.is::<OutOfRange>() || matches!(cause.downcast_ref(), Some(TallyError::Positions(_))) {
        return PyIndexError::new_err(cause.to_string());
    }
    let message = match cause.downcast_ref() {
        Some(Refusal { position, cause }) => format!("at index {}, {cause}", index(*position)),
        None => match cause.downcast::<PyErr>() {
            Ok(raised) => return *raised,
            Err(cause) => cause.to_string(),
        },
    };
    match kind {
        ErrorKind::Parameter => PyValueError::new_err(message),
        ErrorKind::Memory => PyMemoryError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Does `work` on so many `values`. Unless they are few, other Python threads run meanwhile.
pub fn with_other_threads<T: Send>(
    py: Python,
    values: usize,
    work: impl FnOnce() -> T + Send,
) -> T {
    const FEW: usize = 4096;
    if values <= FEW { work() } else { py.detach(work) }
}

/// As Python prints a tuple.
pub fn tuple_text(numbers: &[usize]) -> String {
    let joined = Vec::from_iter(numbers.iter().map(usize::to_string)).join(", ");
    format!("({joined}{})", if numbers.len() == 1 { "," } else { "" })
}

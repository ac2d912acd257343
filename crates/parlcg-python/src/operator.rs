//! What PyTorch's operators ask for: keys that are arrays of their bytes, on the host or a GPU.

use parlcg::Key;
use parlcg::internal::Operator;
use parlcg_core::internal::{key_at_words, key_from_bytes, key_to_bytes, path_words};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{GpuArray, HostArray, Operand};
use crate::ids::KeptIds;
use crate::package::{exception, require};
use crate::running::Running;
use crate::source::Source;

/// Fills `out` with the child of `parent` at any `path`, and then at any `number`, an array of one
/// `int64`. All lie in a row, in one place.
#[pyfunction]
pub fn write_child<'py>(
    parent: Bound<'py, PyAny>,
    path: Option<&str>,
    number: Option<Bound<'py, PyAny>>,
    out: Bound<'py, PyAny>,
) -> PyResult<()> {
    let (py, mut words) = (parent.py(), Vec::new());
    path.inspect(|path| path_words(path, |word| words.push(word)));
    match (Operand::of(parent)?, number.map(Operand::of).transpose()?, Operand::of(out)?) {
        (Operand::Host(parent), number, Operand::Host(mut out)) => {
            let mut child = key_at_words(&key_in(&parent)?, &words);
            if let Some(Operand::Host(number)) = number {
                let number = number.numbers()[0] as i64;
                require!(
                    number >= 0,
                    PyValueError,
                    "a child's number is {number}, but must be 0 or more"
                );
                child = child.child(number as u64);
            }
            out.bytes_mut().map(|it| it.copy_from_slice(&key_to_bytes(&child)))
        }
        (Operand::Gpu(parent), number, Operand::Gpu(out)) => {
            let number = number.as_ref().and_then(Operand::on_gpu);
            out.get().write_child(py, parent.get(), &words, number).map_err(exception)
        }
        _ => unreachable!("they lie in one place"),
    }
}

/// Items for one draw, while `key` is held, which must come from `write_child` if it is on a GPU. Ids
/// there are 64-bit integers in a row, and are neither copied nor waited for.
#[pyfunction]
pub fn operator_items(
    key: Bound<PyAny>,
    ids: Bound<PyAny>,
    steps_taken: u64,
    follows_replays: bool,
) -> PyResult<Source> {
    let (key, key_address) = match Operand::of(key)? {
        Operand::Host(key) => (key_in(&key)?, 0),
        Operand::Gpu(key) => (Key::new(0), key.get().key_address()),
    };
    let (ids, has_signed_ids) = match ids.cast::<GpuArray>().map(Bound::get) {
        Ok(array) => (KeptIds::adopted(ids.clone(), array.shape.clone())?, array.dtype == "int64"),
        Err(_) => (KeptIds::new(&ids)?, false),
    };
    let operator = Some(Operator { key_address, has_signed_ids, follows_replays });
    Ok(Source::items(
        Running { operator, is_audited: false, ..Running::new(key, steps_taken) },
        ids,
    ))
}

fn key_in(array: &HostArray) -> PyResult<Key> {
    let bytes = bytemuck::cast_slice(array.numbers()).try_into().ok();
    bytes.and_then(key_from_bytes).ok_or_else(|| {
        PyValueError::new_err("the key's tensor is damaged, or was never set, as after to_empty()")
    })
}

//! Work on a tally's memory, which is an array of 64-bit integers that the package has made.

use numpy::PyUntypedArray;
use parlcg::internal::tally::{
    Terms, memory_len, merge, read_header, read_words, words_len, write_values, write_words,
};
use parlcg::{SharedTally, ValueType};
use parlcg_core::internal::Number;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::argument::{Argument, common_shape, with_broadcast};
use crate::arrays::{HostArray, Operand};
use crate::call::count_of;
use crate::output::{check_beside, delivered, memory_of, new_array, wait_if_foreign};
use crate::package::{exception, require, with_other_threads};

/// The integers in the memory of such a tally.
#[pyfunction]
pub fn tally_len(cells: usize, bound: f64) -> PyResult<usize> {
    memory_len(cells, bound).map_err(exception)
}

/// There is a position for each axis, whose lengths are `shape`. If the tally `is_shared`, other
/// threads may be adding to it.
#[pyfunction]
pub fn add_terms<'py>(
    memory: &Bound<'py, PyAny>,
    shape: Vec<u64>,
    positions: &Bound<'py, PyTuple>,
    terms: &Bound<'py, PyAny>,
    is_shared: bool,
) -> PyResult<()> {
    let (py, memory) = (memory.py(), memory_of(memory)?);
    let given = positions.iter().map(|it| Argument::of("positions", &it, true));
    let given = given.chain([Argument::of("terms", terms, false)]).collect::<PyResult<Vec<_>>>()?;
    let are_plain = given[..positions.len()].iter().all(|it| match *it {
        Argument::Number(Number::Whole(whole)) => i64::try_from(whole).is_ok(),
        Argument::Array(_, added) => added == 0,
        Argument::Number(Number::Real(_)) => true,
    });
    require!(are_plain, PyIndexError, "a position is out of the tally's range");
    let arrays = given.iter().filter_map(Argument::array);
    let on_gpus = arrays.clone().filter_map(Operand::on_gpu);
    on_gpus
        .clone()
        .try_for_each(|it| check_beside(py, ("an array is", it), ("the tally", &memory)))?;

    let common = common_shape(arrays.map(Operand::shape));
    with_broadcast(&given, &common, None, |mut given| {
        let terms = given.pop().expect("they come last");
        let axes = Vec::from_iter(given.into_iter().zip(shape));
        let terms = Terms::new(&axes, terms).map_err(exception)?;
        match &memory {
            Operand::Host(array) => {
                let tally = shared(array);
                let add = if is_shared { Terms::add_shared } else { Terms::add_alone };
                with_other_threads(py, count_of(&common), || add(&terms, &tally)).map_err(exception)
            }
            Operand::Gpu(array) => {
                array.get().score(py, &terms).map_err(exception)?;
                wait_if_foreign(py, array.get(), on_gpus)
            }
        }
    })
}

/// Both must lie in one place, and have one shape and bound.
#[pyfunction]
pub fn merge_tallies(own: &Bound<PyAny>, other: &Bound<PyAny>) -> PyResult<()> {
    match (memory_of(own)?, memory_of(other)?) {
        (Operand::Host(mine), Operand::Host(theirs)) => {
            let (mine, theirs) = (shared(&mine), shared(&theirs));
            own.py().detach(|| merge(&mine, &theirs))
        }
        (Operand::Gpu(mine), Operand::Gpu(theirs)) => mine.get().merge(own.py(), theirs.get()),
        _ => unreachable!("the package has moved one"),
    }
    .map_err(exception)
}

/// A new array of the tally's `shape`, beside its memory.
#[pyfunction]
pub fn tally_values<'py>(
    memory: &Bound<'py, PyAny>,
    shape: Vec<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, memory) = (memory.py(), memory_of(memory)?);
    let values = new_array(py, (&shape, ValueType::F64), memory.on_gpu().into_iter())?;
    match (&memory, values.clone()) {
        (Operand::Host(memory), Operand::Host(mut values)) => {
            let (tally, out) = (shared(memory), bytemuck::cast_slice_mut(values.numbers_mut()?));
            with_other_threads(py, count_of(&shape), || write_values(&tally, out))
        }
        (Operand::Gpu(memory), Operand::Gpu(values)) => memory.get().round(py, values.get()),
        _ => unreachable!("it is beside the memory"),
    }
    .map_err(exception)?;
    delivered(py, values)
}

/// The memory must be NumPy's.
#[pyfunction]
pub fn tally_words<'py>(
    memory: Bound<'py, PyUntypedArray>,
    cells: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, memory) = (memory.py(), HostArray(memory));
    let mut words = HostArray::empty(py, &[words_len(cells)], ValueType::I64)?;
    write_words(&shared(&memory), bytemuck::cast_slice_mut(words.numbers_mut()?));
    Ok(words.0.into_any())
}

/// The cells and the bound of the tally that has these words, which lie in a row.
#[pyfunction]
pub fn header_of_words(words: Bound<PyUntypedArray>) -> PyResult<(usize, f64)> {
    read_header(bytemuck::cast_slice(HostArray(words).numbers())).map_err(exception)
}

/// Adds them to the empty tally of that header, in NumPy's memory.
#[pyfunction]
pub fn load_words(words: Bound<PyUntypedArray>, memory: Bound<PyUntypedArray>) -> PyResult<()> {
    let (words, memory) = (HostArray(words), HostArray(memory));
    read_words(bytemuck::cast_slice(words.numbers()), &shared(&memory)).map_err(exception)
}

fn shared<'a>(memory: &'a HostArray) -> SharedTally<'a> {
    SharedTally::new(memory.atomics())
}

//! `parlcg._native`, which describes Python's arguments to the library.
//!
//! It reads numbers, tuples and NumPy's arrays itself, since most calls have no others. For the rest
//! it asks the package, which makes them plain or names the fault.

#![cfg(feature = "extension")]

mod argument;
#[allow(unsafe_code)]
mod arrays;
mod audit;
mod call;
mod devices;
mod formula;
mod generator;
mod ids;
mod indexed;
mod key;
mod method;
mod numpy_rng;
mod operator;
mod options;
mod output;
mod package;
mod running;
mod sample;
#[allow(unsafe_code)]
mod scalars;
#[allow(unsafe_code)]
mod shortcut;
mod source;
mod sum;
mod tally;
mod warnings;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use parlcg::Algorithm;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        arrays::{Exchange, GpuArray, GpuBuffer, read_dlpack},
        audit::set_auditing,
        devices::Devices,
        formula::{apply, directions},
        generator::Generator,
        key::Key,
        method::Method,
        numpy_rng::{NumpyRng, normalise_rows},
        operator::{operator_items, write_child},
        sample::least_ratios,
        scalars::{last_failure, scalar_functions},
        shortcut::shortcut,
        source::Source,
        sum::Sum,
        tally::{
            add_terms, header_of_words, load_words, merge_tallies, tally_len, tally_values,
            tally_words,
        },
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("NAMES", Vec::from_iter(Algorithm::NAMED.iter().map(|it| it.name())))
    }
}

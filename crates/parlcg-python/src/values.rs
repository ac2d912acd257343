//! Streams, by the names that Python has for distributions and types.

use parlcg::check::{Limits, Usage};
use parlcg::{AnyDistribution, AnyStream, Parameter, ValueType};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::exception;
use crate::generator::Generator;

/// The values of one generator, distribution and type.
#[pyclass(frozen, module = "parlcg._native")]
pub struct Values(pub AnyStream);

/// The order matters: an `int` would also pass for a float.
#[derive(FromPyObject)]
enum AnyNumber {
    Whole(i128),
    Real(f64),
}

impl From<AnyNumber> for Parameter {
    fn from(number: AnyNumber) -> Self {
        match number {
            AnyNumber::Whole(whole) => whole.into(),
            AnyNumber::Real(real) => real.into(),
        }
    }
}

#[pymethods]
impl Values {
    /// Without a distribution, they are the native output.
    #[new]
    fn new(
        rng: &Generator,
        distribution: Option<&str>,
        numbers: Vec<AnyNumber>,
        type_name: &str,
    ) -> PyResult<Self> {
        let Some(name) = distribution else { return Ok(Self(AnyStream::native(rng.0.clone()))) };
        let distribution = AnyDistribution::new(name, numbers).map_err(exception)?;
        let is_named = |it: &&ValueType| it.name() == type_name;
        let Some(&value_type) = distribution.value_types().iter().find(is_named) else {
            return Err(PyValueError::new_err(format!("{name} gives no {type_name}")));
        };
        AnyStream::new(rng.0.clone(), &distribution, value_type).map(Self).map_err(exception)
    }

    /// The greatest count, end and number of substreams that draw no warning.
    fn limits(&self, substream: Option<Placement>) -> (u128, u128, u128) {
        let Limits { count, end, substreams } = usage(&self.0, substream).limits();
        (count, end, substreams)
    }

    /// What is wrong with a run among the `span` values from index `first` on.
    fn warnings(
        &self,
        substream: Option<Placement>,
        first: u128,
        span: u128,
    ) -> PyResult<Vec<String>> {
        let run = self.0.strided(first, 1).map_err(exception)?;
        Ok(usage(&run, substream)
            .with_span(span)
            .warnings()
            .iter()
            .map(ToString::to_string)
            .collect())
    }
}

/// A substream's number and length.
type Placement = (u128, u128);

fn usage(stream: &AnyStream, substream: Option<Placement>) -> Usage {
    let usage = Usage::of(stream);
    match substream {
        Some((index, length)) => usage.with_substream(index, length),
        None => usage,
    }
}

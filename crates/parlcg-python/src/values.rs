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
pub enum AnyNumber {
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

/// The distribution and the type of values that have these names.
pub fn typed_distribution(
    name: &str,
    numbers: Vec<AnyNumber>,
    type_name: &str,
) -> PyResult<(AnyDistribution, ValueType)> {
    let distribution = AnyDistribution::new(name, numbers).map_err(exception)?;
    match distribution.value_types().iter().find(|it| it.name() == type_name) {
        Some(&value_type) => Ok((distribution, value_type)),
        None => Err(PyValueError::new_err(format!("{name} gives no {type_name}"))),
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
        let (distribution, value_type) = typed_distribution(name, numbers, type_name)?;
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

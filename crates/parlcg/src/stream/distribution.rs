//! A distribution that is chosen at run time.

use std::fmt;

use parlcg_core::internal::{ArgumentError, Domain, Number, Row, Signature};

use super::mapping::{Mapping, Table, no_such_values};
use super::weights::Weights;
use crate::{Error, Result, ValueType};

/// A distribution by its name and parameters, for an [`AnyStream`](crate::AnyStream).
///
/// They are those of `lcg-gen --dist`, and it prints as that flag takes it.
///
/// ```
/// use parlcg::AnyDistribution;
///
/// assert_eq!(AnyDistribution::new("lognormal", [0.05, 0.2])?.to_string(), "lognormal:0.05,0.2");
/// # Ok::<(), parlcg::Error>(())
/// ```
#[derive(Clone)]
pub struct AnyDistribution {
    row: Row,
    signature: &'static Signature,
    /// One for each of the signature's parameters.
    arguments: Vec<Number>,
}

/// A parameter of an [`AnyDistribution`]. Floats and integers convert to it.
#[derive(Clone, Debug)]
pub struct Parameter(pub(crate) Number);

macro_rules! impl_from {
    ($variant:ident: $($number:ty),+) => {$(
        impl From<$number> for Parameter {
            fn from(number: $number) -> Self {
                Self(Number::$variant(number.into()))
            }
        }
    )+};
}
impl_from!(Real: f32, f64);
impl_from!(Whole: i32, i64, i128, u32, u64);

impl AnyDistribution {
    /// The distribution `name`. Parameters that `--dist` may leave out may be left out here. Their
    /// values are checked when a stream is made, since that depends on its type.
    ///
    /// # Errors
    /// If there is no such distribution, or it takes another number of parameters.
    pub fn new(name: &str, parameters: impl IntoIterator<Item: Into<Parameter>>) -> Result<Self> {
        let mut arguments: Vec<Number> = parameters.into_iter().map(|it| it.into().0).collect();
        let (row, signature) = find_signature(name, arguments.len())?;
        if arguments.len() < signature.parameters.len() {
            arguments.extend(signature.defaults.iter().copied().map(Number::Real));
        }
        Ok(Self { row, signature, arguments })
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.signature.name
    }

    /// The types that its values can have. The first is the usual one.
    pub fn value_types(&self) -> &'static [ValueType] {
        self.row.value_types()
    }

    /// The generator's own draws.
    pub(crate) const STANDARD: Self = Self {
        row: Row::Standard,
        signature: &Row::Standard.signatures()[0],
        arguments: Vec::new(),
    };

    pub(crate) fn permutation(n: u64) -> Self {
        Self::new("permutation", [n]).expect("it is in the table")
    }

    pub(crate) fn mapping(&self, value_type: ValueType) -> Result<Mapping> {
        mapping(self.row, self.signature, &self.arguments, value_type)
    }
}

/// The mapping to values of `value_type`, for an argument to each parameter of `signature`.
pub fn mapping(
    row: Row,
    signature: &Signature,
    arguments: &[Number],
    value_type: ValueType,
) -> Result<Mapping> {
    let sampler = row.sampler(value_type, signature, arguments);
    let sampler = sampler.ok_or_else(|| no_such_values(row, signature.name, value_type))?;
    let mut mapping = Mapping::from(sampler.map_err(refusal)?);
    if signature.domain == Domain::Weights {
        let weights: Result<Vec<f64>, _> = arguments.iter().map(|it| it.float()).collect();
        mapping.table = Some(Table::Host(Weights::new(&weights.map_err(refusal)?)?.0));
    }
    Ok(mapping)
}

/// [`mapping`], for a distribution as the caller holds it.
pub fn mapping_of(distribution: &AnyDistribution, value_type: ValueType) -> Result<Mapping> {
    distribution.mapping(value_type)
}

/// The way to ask for the distribution `name` with `count` parameters.
pub fn find_signature(name: &str, count: usize) -> Result<(Row, &'static Signature)> {
    let found = Row::all_signatures().find(|(_, it)| it.name == name && it.takes(count));
    found.ok_or_else(|| unknown(name, count))
}

fn refusal(error: ArgumentError) -> Error {
    match error {
        ArgumentError::Refused(error) => error.into(),
        error => Error::parameter(error.to_string()),
    }
}

fn unknown(name: &str, count: usize) -> Error {
    let forms = |wanted: &dyn Fn(&Signature) -> bool| -> Vec<_> {
        Row::all_signatures().filter(|it| wanted(it.1)).map(|it| it.1.to_string()).collect()
    };
    Error::parameter(match &forms(&|it| it.name == name)[..] {
        [] => format!(
            "there is no distribution {name:?}: choose from {}",
            forms(&|_| true).join(", ")
        ),
        own => format!("{} takes another number of parameters than {count}", own.join(" or ")),
    })
}

impl PartialEq for AnyDistribution {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), &self.arguments) == (other.name(), &other.arguments)
    }
}

impl fmt::Display for AnyDistribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        let marks = std::iter::once(':').chain(std::iter::repeat(','));
        marks.zip(&self.arguments).try_for_each(|(mark, number)| write!(f, "{mark}{number}"))
    }
}

impl fmt::Debug for AnyDistribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyDistribution({self})")
    }
}

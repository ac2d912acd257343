//! Distributions, by the names and parameters of `lcg-gen --dist`.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use parlcg::internal::{Drawer, Mapping, mapping_of};
use parlcg::{AnyDistribution, ValueType};

use crate::arguments::{array, put, text};
use crate::parameter::{Arrays, Parameter, number};
use crate::status::{Result, Status, bad_argument, report};
use crate::value_type::{ByType, Type};

/// A distribution and its parameters. The array that it fills decides the type of its values.
pub struct Distribution {
    pub law: Law,
    mappings: ByType<Mapping>,
    drawers: ByType<Drawer>,
}

#[derive(Clone)]
pub enum Law {
    /// A generator's own draws.
    Native,
    Numbers(AnyDistribution),
    Arrays(Arrays),
}

/// The distribution that `lcg-gen --dist` calls `name`, such as "normal" with {mean, sd}.
///
/// With no parameters, "uniform" is floats in [0, 1) or any integer of the type, and "native" is
/// what the generator's original returns. A parameter that is a count may be at most 2^53.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_distribution_new(
    name: *const c_char,
    parameters: *const f64,
    parameter_count: usize,
    out: Option<&mut MaybeUninit<Box<Distribution>>>,
) -> Status {
    report(|| {
        // SAFETY: the caller's strings end in a zero, and its arrays are as long as it says.
        let (name, parameters) = unsafe {
            (text(name, "the name")?, array(parameters, parameter_count, "the list of parameters")?)
        };
        put(out, || match (name, parameters) {
            ("native", []) => Ok(Distribution::boxed(Law::Native)),
            _ => checked(AnyDistribution::new(name, parameters.iter().copied().map(number))?),
        })
    })
}

/// As `parlcg_distribution_new`, with parameters that may be arrays. Each value is the one that you
/// would get by passing its element as a single number.
///
/// Each draw reads and checks the arrays, so any that is not copied must last as long as this, and as
/// any stream that is made with it. For a call that ends in `_gpu` it lies in that GPU's memory. Such a
/// call waits.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_distribution_of_arrays(
    name: *const c_char,
    parameters: *const Parameter,
    parameter_count: usize,
    out: Option<&mut MaybeUninit<Box<Distribution>>>,
) -> Status {
    report(|| {
        // SAFETY: the caller's strings end in a zero, and its arrays are as long as it says.
        let (name, parameters) = unsafe {
            (text(name, "the name")?, array(parameters, parameter_count, "the list of parameters")?)
        };
        // SAFETY: as above.
        put(out, || Ok(Distribution::boxed(Law::Arrays(unsafe { Arrays::new(name, parameters) }?))))
    })
}

/// Integers in [low, high), whose ends need not fit a `double`.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_distribution_integers(
    low: i64,
    high: i64,
    out: Option<&mut MaybeUninit<Box<Distribution>>>,
) -> Status {
    report(|| {
        let law = AnyDistribution::new("uniform", [low, high])?;
        mapping_of(&law, ValueType::I64)?;
        put(out, || Ok(Distribution::boxed(Law::Numbers(law))))
    })
}

/// Does nothing to a null handle. Streams that were made with this one keep working.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_distribution_free(distribution: Option<Box<Distribution>>) {
    drop(distribution);
}

/// Refuses parameters that no type can take, so that the error comes where the mistake is.
fn checked(law: AnyDistribution) -> Result<Box<Distribution>> {
    let mut attempts = law.value_types().iter().map(|&it| mapping_of(&law, it));
    if let Some(Err(error)) = attempts.next()
        && attempts.all(|it| it.is_err())
    {
        return Err(error.into());
    }
    Ok(Distribution::boxed(Law::Numbers(law)))
}

impl Law {
    /// With arrays, it is that of their words.
    pub fn mapping(&self, value_type: ValueType) -> Result<Mapping> {
        match self {
            Self::Native => {
                Err(bad_argument("an item has no \"native\" draws: ask for \"uniform\" integers"))
            }
            Self::Numbers(law) => Ok(mapping_of(law, value_type)?),
            Self::Arrays(arrays) => arrays.words(value_type),
        }
    }

    pub fn arrays(&self) -> Option<&Arrays> {
        if let Self::Arrays(arrays) = self { Some(arrays) } else { None }
    }

    /// For a call that has no place for them.
    pub fn refuse_arrays(&self, call: &str) -> Result {
        let refusal = |_| Err(bad_argument(format!("{call} takes no arrays as parameters")));
        self.arrays().map_or(Ok(()), refusal)
    }
}

impl Distribution {
    fn boxed(law: Law) -> Box<Self> {
        Box::new(Self { law, mappings: ByType::new(), drawers: ByType::new() })
    }

    pub fn mapping(&self, value_type: Type) -> Result<&Mapping> {
        self.mappings.get(value_type, |it| self.law.mapping(it))
    }

    #[inline]
    pub fn drawer(&self, value_type: Type) -> Result<&Drawer> {
        self.drawers.get(value_type, |_| {
            self.law.refuse_arrays("a single item")?;
            Ok(Drawer::new(self.mapping(value_type)?.clone())?)
        })
    }
}

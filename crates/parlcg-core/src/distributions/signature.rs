//! How a distribution is asked for at run time: by a name and some numbers.

use core::fmt;

use crate::{Float, ParameterError, ValueType};

/// One way to ask for a distribution.
#[derive(Debug)]
pub struct Signature {
    /// Its name in `--dist` and in `AnyDistribution::new`.
    pub name: &'static str,
    /// The names of its parameters.
    pub parameters: &'static [&'static str],
    /// The values of the last parameters, which are left out together or not at all.
    pub defaults: &'static [f64],
    /// The kind of number that the parameters are.
    pub domain: Domain,
    /// Its method in Python, unless that has none or is written by hand.
    pub python: Option<Method>,
}

/// A kind of parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    /// Any real number.
    Real,
    /// A whole number if the values are, and otherwise any.
    LikeValues,
    /// A whole number first, and then real ones.
    WholeThenReal,
    /// Any number of real ones, which go into a table.
    Weights,
}

impl Domain {
    /// Whether the parameter at `position` is a whole number, for values of this type.
    #[inline(always)]
    pub fn is_whole(self, position: usize, value_type: ValueType) -> bool {
        match self {
            Self::Real | Self::Weights => false,
            Self::LikeValues => !value_type.is_float(),
            Self::WholeThenReal => position == 0,
        }
    }
}

/// A method of Python's streams, with the names and defaults of NumPy's.
#[derive(Debug)]
pub struct Method {
    /// Its name.
    pub name: &'static str,
    /// The names of its parameters.
    pub parameters: &'static [&'static str],
    /// The values of the last parameters.
    pub defaults: &'static [f64],
    /// The first line of its documentation.
    pub summary: &'static str,
}

impl Signature {
    /// Whether it takes `count` parameters.
    pub fn takes(&self, count: usize) -> bool {
        let all = self.parameters.len();
        count == all || count + self.defaults.len() == all || self.domain == Domain::Weights
    }
}

/// As `--dist` takes it, such as `normal[:MEAN,SD]`.
impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        if self.domain == Domain::Weights {
            return f.write_str(":W0,W1,...");
        }
        for (position, name) in self.parameters.iter().enumerate() {
            let is_first_optional = position + self.defaults.len() == self.parameters.len();
            f.write_str(if is_first_optional { "[" } else { "" })?;
            f.write_str(if position == 0 { ":" } else { "," })?;
            name.chars().try_for_each(|letter| letter.to_ascii_uppercase().fmt(f))?;
        }
        f.write_str(if self.defaults.is_empty() { "" } else { "]" })
    }
}

/// A distribution that can be made from one of its file's `SIGNATURES`.
pub trait FromArguments: Sized {
    /// There is an argument for each parameter of `signature`.
    fn from_arguments(signature: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError>;
}

/// The value of a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A float.
    Real(f64),
    /// An integer.
    Whole(i128),
}

impl Number {
    /// The nearest `T`.
    ///
    /// # Errors
    /// If that is zero or infinite where this number is not.
    #[inline(always)]
    pub fn float<T: Float>(self) -> Result<T, ArgumentError> {
        let wide = match self {
            Self::Real(real) => real,
            Self::Whole(whole) => whole as f64,
        };
        let (narrow, class) = (T::from_f64(wide), |x: f64| (x.is_finite(), x == 0.0));
        let fits = class(narrow.to_f64()) == class(wide);
        fits.then_some(narrow).ok_or(ArgumentError::BeyondType(wide, T::TYPE))
    }

    #[inline(always)]
    pub(super) fn whole(self) -> Result<i128, ArgumentError> {
        match self {
            Self::Whole(whole) => Ok(whole),
            Self::Real(real) => Err(ArgumentError::NotWhole(real)),
        }
    }
}

/// Text that reads back as the same number.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Real(real) => write!(f, "{real:?}"),
            Self::Whole(whole) => write!(f, "{whole}"),
        }
    }
}

/// Why some numbers describe no distribution of the type that was asked for.
#[derive(Clone, Copy, Debug)]
pub enum ArgumentError {
    /// The distribution refuses them.
    Refused(ParameterError),
    /// A float does not fit this type.
    BeyondType(f64, ValueType),
    /// A float was given for an integer.
    NotWhole(f64),
    /// The integers from the first up to the second do not fit this type.
    RangeBeyondType(i128, i128, ValueType),
}

impl From<ParameterError> for ArgumentError {
    #[inline(always)]
    fn from(error: ParameterError) -> Self {
        Self::Refused(error)
    }
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(f),
            Self::BeyondType(real, name) => {
                write!(f, "{real:e} is beyond the range of {name}: choose f64")
            }
            Self::NotWhole(real) => write!(f, "{real:?} is a float, but must be an integer"),
            Self::RangeBeyondType(low, high, name) => write!(
                f,
                "the range {low} to {high} does not fit {name}: choose a wider or signed type, or \
                 a narrower range"
            ),
        }
    }
}

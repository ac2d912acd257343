//! The functions as data, and as the back ends apply them to arrays.

use super::bits::{are_normal, magnitude, size};
use super::exp::{exp_of_any, exp_of_moderate, is_moderate};
use super::ln::{log_of_any, log_of_scaled};
use super::pow::{are_ordinary, pow_of_scaled};
use super::quadrant::{Angle, is_near};
use crate::Float;
use crate::arithmetic::power_of_two;
use crate::choice::choice;

choice! {
    /// One of the functions of [`math`](super). All take a `y`, which only `Pow` reads.
    pub enum Elementary {
        /// [`exp`](super::exp()).
        Exp,
        /// [`log`](super::log).
        Log,
        /// [`sin`](super::sin).
        Sin,
        /// [`cos`](super::cos).
        Cos,
        /// [`pow`](super::pow()).
        Pow,
    }
}

/// Whether both magnitudes are from 2^-24 to 2^24. No function then depends on subnormal operands, or
/// makes an infinity or a NaN on the way to a finite result.
#[inline(always)]
pub fn are_everyday<F: Float>(x: F, y: F) -> bool {
    let [least, greatest] = [-24, 24].map(|it| F::from_f64(power_of_two(it)).to_word());
    (least..greatest).contains(&magnitude(x)) && (least..greatest).contains(&magnitude(y))
}

impl Elementary {
    /// Its value.
    #[inline(always)]
    pub fn of<F: Float>(self, x: F, y: F) -> F {
        match self {
            Self::Exp => super::exp(x),
            Self::Log => super::log(x),
            Self::Sin => super::sin(x),
            Self::Cos => super::cos(x),
            Self::Pow => super::pow(x, y),
        }
    }

    /// Its value by code that a vector can run, and whether that is right. It is for the usual
    /// arguments.
    #[inline(always)]
    pub fn of_usual<F: Float>(self, x: F, y: F) -> (F, bool) {
        match self {
            Self::Exp => (exp_of_moderate(x), is_moderate(x)),
            Self::Log => (log_of_scaled(x, None), are_normal::<F>(x.to_word())),
            Self::Sin => (Angle::near(size(x)).sine_of(x), is_near(x)),
            Self::Cos => (Angle::near(size(x)).cosine(), is_near(x)),
            Self::Pow => (pow_of_scaled(x, None, y), are_ordinary(x, y)),
        }
    }

    /// The same by slower code, for most of the other arguments.
    #[inline(always)]
    pub fn of_unusual<F: Float>(self, x: F) -> (F, bool) {
        match self {
            Self::Exp => (exp_of_any(x), true),
            Self::Log => (log_of_any(x), true),
            Self::Sin => {
                (Angle::narrowed(Angle::near(size(x).to_f64())).sine_of(x), is_near(x.to_f64()))
            }
            Self::Cos => {
                (Angle::narrowed(Angle::near(size(x).to_f64())).cosine(), is_near(x.to_f64()))
            }
            Self::Pow => (x, false),
        }
    }
}

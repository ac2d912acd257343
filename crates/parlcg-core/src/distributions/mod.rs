//! Distributions. Each value takes a fixed share of the sequence: nothing is rejected or cached.

mod exponential;
pub mod normal;
pub mod shape;
#[rustfmt::skip]
pub mod tables;
mod uniform;

use core::ops::{Add, Mul};

pub use exponential::Exponential;
pub use normal::Normal;
pub use uniform::{Ranged, Standard, Uniform};

use crate::Value;
use shape::{Shape, Unit};

/// A way to turn a generator's words into values: [`Standard`], [`Uniform`], [`Normal`] or
/// [`Exponential`]. It cannot be implemented elsewhere.
pub trait Distribution: Shaped<Self::Value> {
    /// The type of the values.
    type Value: Value;
}

/// A distribution as data for the back ends.
pub trait Shaped<T: Value> {
    /// The map from a word to a value.
    type Shape: Shape<Bits = T::Bits>;

    /// The shape for a generator that makes its `f64` by `f64_unit`.
    fn shape(&self, f64_unit: Unit) -> Self::Shape;
}

/// Horner's rule, never fused: an `fma` would be a slow library call on the many hosts whose
/// programs are not compiled for one. `T` is a float or a vector of them.
#[inline(always)]
pub fn polynomial<T: Copy + Add<Output = T> + Mul<Output = T>>(coefficients: &[T], x: T) -> T {
    let mut degree = coefficients.len() - 1;
    let mut sum = coefficients[degree];
    while degree > 0 {
        degree -= 1;
        sum = sum * x + coefficients[degree];
    }
    sum
}

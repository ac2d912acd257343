//! Evaluating the fitted polynomials.

use core::ops::{Add, Mul};

use bytemuck::cast_slice;

use crate::value::Real;

/// Horner's rule, for coefficients of the lowest degree first. `T` is a float or a vector of them.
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

/// The one of two tables that is for `F`.
#[inline(always)]
pub fn table_for<F: Real>(singles: &'static [f32], doubles: &'static [f64]) -> &'static [F] {
    if size_of::<F>() == size_of::<f32>() { cast_slice(singles) } else { cast_slice(doubles) }
}

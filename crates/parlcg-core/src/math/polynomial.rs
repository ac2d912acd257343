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

/// The same polynomial, by Estrin's scheme. It rounds otherwise, and its operations
/// wait for each other less than half as long.
#[inline(always)]
pub fn in_pairs<F: Real>(coefficients: &[F], x: F) -> F {
    let (square, mut first) = (x * x, (coefficients.len() - 1) / 4 * 4);
    let mut sum = match coefficients[first..] {
        [a, b, c, d] => (d * x + c) * square + (b * x + a),
        [a, b, c] => c * square + (b * x + a),
        _ => polynomial(&coefficients[first..], x),
    };
    // An iterator would stay a loop in a kernel.
    while first > 0 {
        first -= 4;
        let pair = |at: usize| coefficients[first + at + 1] * x + coefficients[first + at];
        sum = sum * (square * square) + (pair(2) * square + pair(0));
    }
    sum
}

/// The one of two tables that is for `F`.
#[inline(always)]
pub fn table_for<F: Real>(singles: &'static [f32], doubles: &'static [f64]) -> &'static [F] {
    if size_of::<F>() == size_of::<f32>() { cast_slice(singles) } else { cast_slice(doubles) }
}

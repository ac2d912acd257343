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
    let square = x * x;
    let (mut groups, fourth) = (coefficients.chunks(4).rev(), square * square);
    let mut sum = four_terms(groups.next().unwrap_or_default(), x, square);
    for group in groups {
        sum = sum * fourth + four_terms(group, x, square);
    }
    sum
}

#[inline(always)]
fn four_terms<F: Real>(coefficients: &[F], x: F, square: F) -> F {
    match coefficients {
        [a, b, higher @ ..] if !higher.is_empty() => polynomial(higher, x) * square + (*b * x + *a),
        _ => polynomial(coefficients, x),
    }
}

/// The one of two tables that is for `F`.
#[inline(always)]
pub fn table_for<F: Real>(singles: &'static [f32], doubles: &'static [f64]) -> &'static [F] {
    if size_of::<F>() == size_of::<f32>() { cast_slice(singles) } else { cast_slice(doubles) }
}

//! The error of Stirling's formula.

use super::polynomial::polynomial;
use super::rounding::nearest_integer;
use super::tables::STIRLING_ERRORS_F64;
use crate::value::Real;

/// The coefficients of 1/x, 1/x³ and so on. Past the table, the next term is below 2^-53.
pub const STIRLING_SERIES: [f64; 5] =
    [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0];

/// ln Γ(`x`) - ln(√(2π/`x`)·(`x`/e)^`x`), for a whole `x` from 1 on.
#[inline(always)]
pub fn stirling_error<F: Real>(x: F) -> F {
    let table = &STIRLING_ERRORS_F64;
    let is_listed = x <= F::from_f64(table.len() as f64);
    // The index is in range; saying so this way leaves no panic in a kernel.
    let index = (nearest_integer(x.to_f64()) as usize).wrapping_sub(1).min(table.len() - 1);
    let listed = F::from_f64(table[index]);
    if cfg!(target_arch = "nvptx64") && is_listed {
        return listed;
    }
    let inverse = F::from_f64(1.0) / x;
    let by_series = inverse * polynomial(&STIRLING_SERIES.map(F::from_f64), inverse * inverse);
    // A branch here would keep AVX2 from running this in lanes.
    core::hint::select_unpredictable(is_listed, listed, by_series)
}

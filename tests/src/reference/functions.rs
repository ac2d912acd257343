//! The elementary functions, to the bit.

use num_traits::{Float, NumCast};

use super::Precision;
use super::precision::STIRLING_ERRORS;

fn nearest<F: Float>(x: impl NumCast) -> F {
    F::from(x).unwrap()
}

fn horner<'a, F: Precision>(coefficients: impl DoubleEndedIterator<Item = &'a F>, x: F) -> F {
    coefficients.rev().fold(F::zero(), |sum, &coefficient| sum * x + coefficient)
}

/// Φ⁻¹((`word` + ½) / 2^w).
pub fn normal<F: Precision>(word: u64) -> F {
    let upper = word >> (F::WIDTH - 1) == 1;
    let signed = word as i128 - if upper { 1 << F::WIDTH } else { 0 };
    let tail = (nearest::<F>(signed) + nearest(0.5)).abs();
    let octave = (-1..F::WIDTH).rfind(|&e| nearest::<F>(2).powi(e) <= tail).unwrap();
    let sixteenths = (tail / nearest::<F>(2).powi(octave) - F::one()) * nearest(16);
    let piece = 16 * (F::WIDTH - 1 - octave) - sixteenths.to_i32().unwrap();
    let x = (sixteenths.fract() - nearest(0.5)) / nearest(16);
    let lower = horner(F::tables().normal[piece as usize].iter(), x);
    if upper { -lower } else { lower }
}

/// -ln(1 - (`word` + ½) / 2^w).
pub fn exponential<F: Precision>(word: u64) -> F {
    let two = nearest::<F>(2);
    let probability = |word: u64| (nearest::<F>(word) + nearest(0.5)) / two.powi(F::WIDTH);
    let (mut rest, mut doublings) = (probability((u64::MAX >> (64 - F::WIDTH)) - word), 0);
    while rest * two < F::SQRT_2() {
        (rest, doublings) = (rest * two, doublings + 1);
    }
    let f = if doublings == 0 { -probability(word) } else { rest - F::one() };
    nearest::<F>(doublings) * F::LN_2() - (f + f * f * horner(F::tables().logarithm.iter(), f))
}

/// e^`x`.
pub fn exp<F: Precision>(x: F) -> F {
    // Far beyond the range of either type.
    if x.abs() > nearest(800) {
        return if x > F::zero() { F::infinity() } else { F::zero() };
    }
    let tables = F::tables();
    let k = nearest::<F>((x * F::LOG2_E()).to_f64().unwrap().round_ties_even());
    let r = x - k * tables.ln_2_parts[0] - k * tables.ln_2_parts[1];
    let near_one = F::one() + (r + r * r * horner(tables.exp.iter(), r));
    // In two steps, of which only the second can round.
    let (k, two) = (k.to_i32().unwrap(), 2f64);
    nearest(near_one.to_f64().unwrap() * two.powi(k / 2) * two.powi(k - k / 2))
}

pub fn square(x: f64) -> f64 {
    x * x
}

fn split<F: Precision>(mut x: F) -> (F, F) {
    let (mut k, two) = (F::zero(), nearest::<F>(2));
    while x < F::FRAC_1_SQRT_2() {
        (x, k) = (x * two, k - F::one());
    }
    while x >= two * F::FRAC_1_SQRT_2() {
        (x, k) = (x / two, k + F::one());
    }
    (k, x - F::one())
}

fn rest<F: Precision>(f: F) -> F {
    let s = f / (nearest::<F>(2) + f);
    s * (s * s * horner(F::tables().atanh.iter(), s * s) - f)
}

/// ln `x`.
pub fn ln<F: Precision>(x: F) -> F {
    let (k, f) = split(x);
    k * F::LN_2() + (f + rest(f))
}

/// ln(1 + `x`) - `x`.
pub fn excess(x: f64) -> f64 {
    let (k, f) = split(1.0 + x);
    let f = if k == 0.0 { x } else { f };
    k * std::f64::consts::LN_2 + (f - x) + rest(f)
}

/// What Stirling's formula lacks of ln Γ(`x`).
pub fn stirling(x: f64) -> f64 {
    if x <= 15.0 {
        return STIRLING_ERRORS[x as usize - 1];
    }
    let (r, series) = (1.0 / x, [12.0, -360.0, 1260.0, -1680.0, 1188.0].map(f64::recip));
    r * horner(series.iter(), square(r))
}

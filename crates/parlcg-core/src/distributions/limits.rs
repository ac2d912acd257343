//! The ranges of parameters that several distributions share.

use core::ops::RangeInclusive;

/// Between this and [`GREATEST`], no step of a method overflows or becomes subnormal.
pub const LEAST: f64 = 1e-100;
/// The greatest shape or scale.
pub const GREATEST: f64 = 1e100;

pub const POSITIVE: RangeInclusive<f64> = LEAST..=GREATEST;
pub const NOT_NEGATIVE: RangeInclusive<f64> = 0.0..=GREATEST;
pub const PROBABILITY: RangeInclusive<f64> = 0.0..=1.0;
/// All but NaN.
pub const ANY: RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;

//! Poisson and binomial counts by the transformed rejection of Hörmann's "The generation of binomial
//! random variates" (1993), whose names a and b these are.
//!
//! The height and the squeeze are fitted anew, so that with p = 0 the hat covers Poisson's too.

use super::attempts::{Attempt, Attempts, Effort};
use super::count::Counts;
use super::sampler::Context;
use crate::math::{exp_of_number, ln_1p_excess, nearest_whole, sqrt, stirling_error};
use crate::value::Real;

/// Up to here, every count is within the reach of `nearest_whole`.
pub const GREATEST_MEAN: f64 = 1e15;

/// A factor m^x·e^-m/Γ(x) of a probability.
#[derive(Clone, Copy)]
pub struct Factor {
    /// x.
    pub x: f64,
    /// m - x.
    pub shortfall: f64,
}

/// A Poisson probability has one, and a binomial two. An array would land in a GPU's local memory.
pub type Factors = (Factor, Option<Factor>);

impl Factor {
    /// ln(factor·√(2π/x)). No large terms cancel in this form, which is from Loader's "Fast and
    /// accurate computation of binomial probabilities" (2000).
    #[inline(always)]
    fn logarithm<F: Real>(self) -> F {
        let (x, shortfall) = (F::from_f64(self.x), F::from_f64(self.shortfall));
        x * ln_1p_excess(shortfall * (F::from_f64(1.0) / x)) - stirling_error(x)
    }
}

/// A function that lies above the probabilities, and is easy to sample.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Hat {
    a: f64,
    b: f64,
    /// The mean is in two parts, so that a large one does not round the distance from it.
    whole: f64,
    fraction: f64,
    squeeze: f64,
    /// The square of the height, times the divisor.
    ceiling: f64,
}

impl Hat {
    /// The hat for counts whose probability squared is the product of 2π·factor², over `divisor`.
    #[inline(always)]
    pub fn new(mean: f64, p: f64, divisor: f64) -> Self {
        let b = 1.15 + 2.53 * sqrt(mean * (1.0 - p));
        let (whole, inverse) = (nearest_whole(mean), 1.0 / b);
        let height = 1.125 + 1.6 * inverse;
        Self {
            a: 0.0248 * b - 0.0873 + 0.01 * p,
            b,
            whole,
            fraction: mean - whole,
            squeeze: 0.92 - 4.0 * inverse,
            ceiling: height * height * divisor,
        }
    }

    /// The count nearest to the mean.
    #[inline(always)]
    pub fn centre(&self) -> f64 {
        self.whole
    }

    /// The next attempt's count, if it is accepted. Where the squeeze does not settle that,
    /// `is_below(k, level, scale)` must say whether `level` is at most `scale` times the count's [`bell`].
    #[inline(always)]
    pub fn attempt(
        &self,
        counts: &impl Counts,
        attempts: &mut Attempts,
        effort: Effort,
        is_below: impl Fn(f64, f64, f64) -> bool,
    ) -> Option<f64> {
        let (u, v) = (attempts.uniform() - 0.5, attempts.uniform());
        let edge = 0.5 - u.abs();
        let k = self.whole + nearest_whole((2.0 * self.a / edge + self.b) * u + self.fraction);
        let is_squeezed = edge >= 0.07 && v <= self.squeeze;
        // `v` times the hat must be at most the probability. Comparing squares spares a root.
        let (level, slope) = (v * (edge * edge), self.a + self.b * (edge * edge));
        let (first, second) = counts.factors(k);
        let scale = slope * slope * (first.x * second.map_or(1.0, |it| it.x));
        let is_possible = 0.0 <= k && k <= counts.greatest();
        let level = level * level * self.ceiling;
        match effort {
            // The test reads a table, which AVX2 cannot do in only some of its lanes.
            Effort::Lane => is_below(k, level, scale) & is_possible | is_squeezed,
            _ => is_squeezed || is_possible && is_below(k, level, scale),
        }
        .then_some(k)
    }
}

/// Counts with their hat.
#[derive(Clone, Copy)]
pub struct Hatted<C>(pub C, pub Hat);

impl<C: Counts> Attempt for Hatted<C> {
    const HAS_SQUEEZE: bool = true;

    #[inline(always)]
    fn attempt(&self, attempts: &mut Attempts, _: &impl Context, effort: Effort) -> Option<f64> {
        let Self(counts, hat) = self;
        hat.attempt(
            counts,
            attempts,
            effort,
            #[inline(always)]
            |k, level, scale| {
                if effort == Effort::Single {
                    // Some thread of a warp nearly always gets here. An estimate settles all but the
                    // closest cases, and changes no value.
                    let estimate = bell::<f32>(counts.factors(k));
                    if (level - scale * estimate).abs() > scale * margin(estimate) {
                        return level <= scale * estimate;
                    }
                }
                effort != Effort::Squeeze && level <= scale * bell::<f64>(counts.factors(k))
            },
        )
    }
}

/// Far more than the error of an `estimate` of [`bell`] in `f32`.
#[inline(always)]
fn margin(estimate: f64) -> f64 {
    5e-4 * estimate + 1e-30
}

/// The product of 2π·factor²/x.
#[inline(always)]
pub fn bell<F: Real>((first, second): Factors) -> f64 {
    let logarithm = match second {
        Some(second) => first.logarithm::<F>() + second.logarithm(),
        None => first.logarithm(),
    };
    exp_of_number(logarithm + logarithm).to_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A binomial has two factors, whose errors add up.
    #[test]
    fn an_estimate_is_well_within_its_margin() {
        let means = core::iter::successors(Some(16.0), |mean| Some(mean * 1.01));
        for mean in means.take_while(|&mean| mean < 1e20) {
            let near = (-300..300).map(|step| mean + 0.05 * f64::from(step) * sqrt(mean));
            for x in near.map(libm::round).filter(|&x| x >= 1.0) {
                let factors = (Factor { x, shortfall: mean - x }, None);
                let (estimate, full) = (bell::<f32>(factors), bell::<f64>(factors));
                assert!((estimate - full).abs() < 0.25 * margin(estimate), "{x} of {mean}");
            }
        }
    }
}

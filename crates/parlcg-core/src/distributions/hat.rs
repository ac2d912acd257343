//! Poisson and binomial counts by the transformed rejection of Hörmann's "The generation of binomial
//! random variates" (1993), whose names a and b these are.
//!
//! The height and the squeeze are fitted anew, so that with p = 0 the hat covers Poisson's too.

use super::attempts::Attempts;
use crate::math::{
    exp_of_number, ln_1p_excess, nearest_integer, nearest_whole, sqrt, stirling_error,
};
use crate::value::Real;

/// Up to here, every count is within the reach of `nearest_whole`.
pub const GREATEST_MEAN: f64 = 1e15;

/// A factor m^x·e^-m/Γ(x) of a probability.
#[derive(Clone, Copy)]
pub struct Factor {
    pub x: f64,
    /// m - x.
    pub shortfall: f64,
}

/// A Poisson probability has one, and a binomial two. An array would land in a GPU's local memory.
type Factors = (Factor, Option<Factor>);

impl Factor {
    /// ln(factor·√(2π/x)). No large terms cancel in this form, which is from Loader's "Fast and
    /// accurate computation of binomial probabilities" (2000).
    #[inline(always)]
    fn logarithm<F: Real>(self) -> F {
        let (x, shortfall) = (F::from_f64(self.x), F::from_f64(self.shortfall));
        x * ln_1p_excess(shortfall * (F::from_f64(1.0) / x)) - stirling_error(x)
    }
}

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

    /// A count up to `greatest`.
    #[inline(always)]
    pub fn sample(&self, word: u64, greatest: f64, factors: impl Fn(f64) -> Factors) -> u64 {
        nearest_integer(Attempts::new(word).until_accepted(
            #[inline(always)]
            |attempts| {
                let (u, v) = (attempts.uniform() - 0.5, attempts.uniform());
                let edge = 0.5 - u.abs();
                let k =
                    self.whole + nearest_whole((2.0 * self.a / edge + self.b) * u + self.fraction);
                let is_squeezed = edge >= 0.07 && v <= self.squeeze;
                let is_possible = 0.0 <= k && k <= greatest;
                (is_squeezed || is_possible && self.is_below(factors(k), edge, v)).then_some(k)
            },
        ))
    }

    /// Whether `v` times the hat is at most the probability. Comparing squares spares a root.
    #[inline(always)]
    fn is_below(&self, factors: Factors, edge: f64, v: f64) -> bool {
        let (level, slope) = (v * (edge * edge), self.a + self.b * (edge * edge));
        let level = level * level * self.ceiling;
        let scale = slope * slope * (factors.0.x * factors.1.map_or(1.0, |it| it.x));

        // Some thread of a warp nearly always gets here. An estimate settles all but the closest
        // cases, and changes no value.
        let estimate = bell::<f32>(factors);
        if (level - scale * estimate).abs() > scale * margin(estimate) {
            return level <= scale * estimate;
        }
        level <= scale * bell::<f64>(factors)
    }
}

/// Far more than the error of an `estimate` of [`bell`] in `f32`.
#[inline(always)]
fn margin(estimate: f64) -> f64 {
    5e-4 * estimate + 1e-30
}

/// The product of 2π·factor²/x.
#[inline(always)]
fn bell<F: Real>((first, second): Factors) -> f64 {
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

//! Gamma values of scale 1, by Marsaglia and Tsang's "A simple method for generating gamma
//! variables" (2000). The names d and c are theirs.

use core::f64::consts::LN_2;

use super::attempts::Attempts;
use super::sampler::Context;
use crate::math::{exp_of_number, ln, ln_1p_excess, normal, sqrt};

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct StandardGamma {
    pub shape: f64,
    d: f64,
    c: f64,
}

/// base·e^-decay, in parts because with a small shape it is often beyond the range of `f64`.
#[derive(Clone, Copy)]
pub struct Damped {
    pub base: f64,
    pub decay: f64,
}

impl Damped {
    /// Whether it is far from the ends of the range of `f64`.
    #[inline(always)]
    pub fn is_moderate(self) -> bool {
        self.decay.abs() < 300.0
    }

    /// Its product with a `factor` that is not negative.
    #[inline(always)]
    pub fn times(self, factor: f64) -> f64 {
        let product = self.base * factor;
        if self.decay == 0.0 {
            product
        } else if self.is_moderate() {
            product * exp_of_number(-self.decay)
        } else {
            // Only this way reaches the subnormal numbers.
            exp_of_number(ln(product) - self.decay)
        }
    }
}

impl StandardGamma {
    /// A shape below 1 is drawn as one that is greater by 1, and then damped.
    #[inline(always)]
    pub fn new(shape: f64) -> Self {
        let d = if shape < 1.0 { shape + 1.0 } else { shape } - 1.0 / 3.0;
        // The shape may be -0.
        Self { shape: shape.abs(), d, c: 1.0 / sqrt(9.0 * d) }
    }

    #[inline(always)]
    pub fn draw(&self, attempts: &mut Attempts, context: &impl Context) -> Damped {
        if self.shape == 1.0 {
            return Damped { base: attempts.exponential(), decay: 0.0 };
        }
        let t = attempts.until_accepted(
            #[inline(always)]
            |attempts| {
                let t = self.c * attempts.normal(context);
                self.accepts(t, attempts.uniform()).then_some(t)
            },
        );
        let decay = if self.shape < 1.0 { attempts.exponential() / self.shape } else { 0.0 };
        Damped { base: self.base(t), decay }
    }

    /// Whether 1 - `u` is below e^h, where h is 3d times what ln(1 + t) has beyond its cubic term.
    #[inline(always)]
    fn accepts(&self, t: f64, u: f64) -> bool {
        let square = t * t;
        // -h is at most ¾·d·t⁴/min(1, 1 + t). That is a far closer squeeze than the paper's, so
        // most warps of a GPU need no logarithm.
        if u * (1.0 + t.min(0.0)) > 0.75 * self.d * (square * square) {
            return true;
        }
        let beyond_cubic = ln_1p_excess(t) + square * (0.5 - t * (1.0 / 3.0));
        t > -1.0 && 1.0 - u < exp_of_number(3.0 * self.d * beyond_cubic)
    }

    #[inline(always)]
    fn base(&self, t: f64) -> f64 {
        let root = 1.0 + t;
        self.d * (root * root * root)
    }

    #[inline(always)]
    pub fn greatest_base(&self) -> f64 {
        self.base(self.c * normal::REACH)
    }

    /// An accepted t has e^h above 2^-53, and h is below 3d·(ln(1 + t) + 11/6).
    pub fn least_base(&self) -> f64 {
        self.d * exp_of_number(-37.0 / self.d - 5.5)
    }

    /// The value for a median normal and a median exponential, which is near the median.
    pub fn typical(&self) -> Damped {
        Damped { base: self.d, decay: if self.shape < 1.0 { LN_2 / self.shape } else { 0.0 } }
    }
}

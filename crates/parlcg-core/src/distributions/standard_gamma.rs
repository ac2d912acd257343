//! Gamma values of scale 1, by Marsaglia and Tsang's "A simple method for generating gamma
//! variables" (2000). The names d and c are theirs.

use core::f64::consts::LN_2;

use super::attempts::{Attempt, Attempts, Effort, LONGEST_WAIT};
use super::sampler::Context;
use crate::math::{exp_of_number, ln, ln_1p_excess, normal, sqrt};

/// The method for one shape. Its attempts give a t, from which the value is finished.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct StandardGamma {
    /// The shape.
    pub shape: f64,
    d: f64,
    c: f64,
}

/// base·e^-decay, in parts because with a small shape it is often beyond the range of `f64`.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the formula explains them")]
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
    pub fn times(self, factor: f64, known: Damping) -> f64 {
        let product = self.base * factor;
        if known == Damping::None || (known == Damping::Any && self.decay == 0.0) {
            product
        } else if known.holds_moderate(self) {
            product * exp_of_number(-self.decay)
        } else {
            // Only this way reaches the subnormal numbers.
            exp_of_number(ln(product) - self.decay)
        }
    }
}

/// What is known of some decays. It changes no value, but a vector lane would otherwise work out every
/// case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Damping {
    /// They are 0.
    None,
    /// They are [moderate](Damped::is_moderate).
    Moderate,
    /// Nothing is known.
    Any,
}

impl Damping {
    #[inline(always)]
    pub(super) fn holds_moderate(self, value: Damped) -> bool {
        self != Self::Any || value.is_moderate()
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

    /// The next value.
    #[inline(always)]
    pub fn draw(&self, attempts: &mut Attempts, context: &impl Context) -> Damped {
        let t = if self.makes_attempts() { attempts.by(self, context) } else { 0.0 };
        self.finish(t, attempts)
    }

    /// The shape 1 is an exponential value.
    #[inline(always)]
    pub fn makes_attempts(&self) -> bool {
        self.shape != 1.0
    }

    /// The value for an accepted `t`.
    #[inline(always)]
    pub fn finish(&self, t: f64, attempts: &mut Attempts) -> Damped {
        if self.shape > 1.0 {
            return self.undamped(t);
        }
        let exponential = attempts.exponential();
        if self.makes_attempts() {
            Damped { base: self.base(t), decay: exponential / self.shape }
        } else {
            Damped { base: exponential, decay: 0.0 }
        }
    }

    /// The same, if the shape is above 1.
    #[inline(always)]
    pub fn undamped(&self, t: f64) -> Damped {
        Damped { base: self.base(t), decay: 0.0 }
    }

    #[inline(always)]
    fn base(&self, t: f64) -> f64 {
        let root = 1.0 + t;
        self.d * (root * root * root)
    }

    /// No value has a greater one.
    #[inline(always)]
    pub fn greatest_base(&self) -> f64 {
        self.base(self.c * normal::REACH)
    }

    /// An accepted t has e^h above 2^-53, and h is below 3d·(ln(1 + t) + 11/6).
    pub fn least_base(&self) -> f64 {
        self.d * exp_of_number(-LONGEST_WAIT / self.d - 5.5)
    }

    /// The value for a median normal and a median exponential, which is near the median.
    pub fn typical(&self) -> Damped {
        Damped { base: self.d, decay: if self.shape < 1.0 { LN_2 / self.shape } else { 0.0 } }
    }
}

impl Attempt for StandardGamma {
    const READS_NORMAL: bool = true;
    const HAS_SQUEEZE: bool = true;

    /// It is accepted if 1 - u is below e^h, where h is 3d times what ln(1 + t) has beyond its cubic
    /// term.
    #[inline(always)]
    fn attempt(
        &self,
        attempts: &mut Attempts,
        context: &impl Context,
        effort: Effort,
    ) -> Option<f64> {
        let (t, u) = (self.c * attempts.normal(context), attempts.uniform());
        let square = t * t;
        // -h is at most ¾·d·t⁴/min(1, 1 + t). That is a far closer squeeze than the paper's, so
        // most warps of a GPU need no logarithm.
        let is_squeezed = u * (1.0 + t.min(0.0)) > 0.75 * self.d * (square * square);
        if is_squeezed || effort == Effort::Squeeze {
            return is_squeezed.then_some(t);
        }
        let beyond_cubic = ln_1p_excess(t) + square * (0.5 - t * (1.0 / 3.0));
        (t > -1.0 && 1.0 - u < exp_of_number(3.0 * self.d * beyond_cubic)).then_some(t)
    }
}

//! The continuous distributions that reject.

use super::attempts::Attempts;
use super::functions::{excess, exp, ln, square};

fn damp(g: f64, e: f64) -> f64 {
    if e.abs() < 300.0 { g * exp(-e) } else { exp(ln(g) - e) }
}

fn logistic(x: f64) -> f64 {
    let w = exp(-x.abs());
    if x < 0.0 { w / (1.0 + w) } else { 1.0 - w / (1.0 + w) }
}

impl Attempts {
    fn pair(&mut self, shape: f64) -> (f64, f64) {
        if shape == 1.0 {
            return (self.exponential(), 0.0);
        }
        let d = (if shape < 1.0 { shape + 1.0 } else { shape }) - 1.0 / 3.0;
        let c = 1.0 / (9.0 * d).sqrt();
        let t = self.repeat(|it| {
            let (t, u) = (c * it.normal(), it.uniform());
            let limit = || exp(3.0 * d * (excess(t) + square(t) * (0.5 - t * (1.0 / 3.0))));
            let is_squeezed = u * (1.0 + t.min(0.0)) > 0.75 * d * square(square(t));
            (is_squeezed || t > -1.0 && 1.0 - u < limit()).then_some(t)
        });
        let e = if shape < 1.0 { self.exponential() / shape } else { 0.0 };
        (d * (square(1.0 + t) * (1.0 + t)), e)
    }

    /// A value of `gamma`.
    pub fn gamma(mut self, shape: f64, scale: f64) -> f64 {
        let (g, e) = self.pair(shape);
        damp(g * scale, e)
    }

    /// A value of `t`.
    pub fn t(mut self, df: f64) -> f64 {
        let (z, (g, e)) = (self.normal(), self.pair(df / 2.0));
        damp((df / 2.0 / g).sqrt() * z.abs(), -e / 2.0) * z.signum()
    }

    /// A value of `beta`.
    pub fn beta(mut self, a: f64, b: f64) -> f64 {
        if a < 1.0 && b < 1.0 {
            return self.repeat(|it| {
                let (e, f) = (it.exponential() / a, it.exponential() / b);
                let s = exp(-e) + exp(-f);
                (s <= 1.0).then(|| if e < 300.0 { exp(-e) / s } else { logistic(f - e) })
            });
        }
        let ((g, e), (h, f)) = (self.pair(a), self.pair(b));
        if e < 300.0 && f < 300.0 {
            return damp(g, e) / (damp(g, e) + damp(h, f));
        }
        logistic(ln(g / h) + (f - e))
    }

    /// A value of `truncated-normal`.
    pub fn truncated_normal(mut self, low: f64, high: f64, mean: f64, sd: f64) -> f64 {
        let mode = mean.clamp(low, high);
        let depth = (mode - mean).abs() / sd;
        let (below, above) = ((mode - low) / sd, (high - mode) / sd);
        let (near, far) = (-below.min(above), below.max(above));
        let step = if below > above { -sd } else { sd };
        let s = 2.0 / (depth + (square(depth) + 4.0).sqrt());
        let fall = |x: f64| x * (depth + 0.5 * x);
        let x = self.repeat(|it| {
            if fall(far) <= 1.0 {
                let x = near + (far - near) * it.uniform();
                (it.uniform() < exp(-fall(x)) && x <= far).then_some(x)
            } else if near < 0.0 {
                Some(it.normal()).filter(|x| (near..=far).contains(x))
            } else {
                let x = it.exponential() * s;
                (it.uniform() < exp(-0.5 * square(x - s)) && x <= far).then_some(x)
            }
        });
        (mode + step * x).clamp(low, high)
    }
}

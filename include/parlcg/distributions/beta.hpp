// The beta: one gamma's share of two, or Jöhnk's method where both shapes are below 1.
#pragma once

#include "gamma.hpp"

namespace parlcg::detail::distributions {

/// Floats in [0, 1], with mean `a / (a + b)`.
template <class F>
class beta {
public:
    using input = uint64_t;

    PARLCG_INLINE beta(float_parameter<F> a, float_parameter<F> b)
        : a_(require_moderate("a", a)), b_(require_moderate("b", b)) {}

    PARLCG_INLINE F sample(input word) const {
        attempts source(word);
        if (a_.shape() < 1.0 && b_.shape() < 1.0) {
            return narrow<F>(
                attempts::until_accepted([&]() PARLCG_LAMBDA { return attempt_powers(source); }));
        }
        const damped x = a_.draw(source);
        return narrow<F>(share(x, b_.draw(source)));
    }

private:
    PARLCG_LONG candidate attempt_powers(attempts& source) const {
        const damped x{1.0, source.exponential() / a_.shape()};
        const damped y{1.0, source.exponential() / b_.shape()};
        const f64 power = exp(-x.decay);
        const f64 sum = power + exp(-y.decay);
        if (sum > 1.0) return {0.0, false};
        return {x.is_moderate() ? power / sum : share_by_logarithms(x, y), true};
    }

    PARLCG_LONG static f64 share(damped x, damped y) {
        if (!x.is_moderate() || !y.is_moderate()) return share_by_logarithms(x, y);
        const f64 part = x.times(1.0);
        return part / (part + y.times(1.0));
    }

    PARLCG_LONG static f64 share_by_logarithms(damped x, damped y) {
        const f64 log_odds = ln(x.base / y.base) + (y.decay - x.decay);
        const f64 odds = exp(-log_odds.abs());
        // Subnormal odds skip the division, which might flush them.
        const f64 lesser = 1.0 + odds == 1.0 ? odds : odds / (1.0 + odds);
        return log_odds < 0.0 ? lesser : 1.0 - lesser;
    }

    standard_gamma a_, b_;
};

} // namespace parlcg::detail::distributions

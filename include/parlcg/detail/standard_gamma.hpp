// Marsaglia and Tsang's gamma of scale 1, on which the gamma, beta, chi-squared and t rest.
#pragma once

#include "attempts.hpp"

namespace parlcg::detail {

/// base · exp(-decay), kept apart because a small shape takes the product below any float.
struct damped {
    f64 base, decay;

    PARLCG_INLINE bool is_moderate() const { return decay.abs() < 300.0; }

    PARLCG_INLINE f64 times(f64 factor) const {
        const f64 product = base * factor;
        if (decay == 0.0) return product;
        return is_moderate() ? product * exp(-decay) : exp(ln(product) - decay);
    }
};

class standard_gamma {
public:
    PARLCG_INLINE explicit standard_gamma(f64 shape)
        : shape_(shape.abs()),
          d_((shape < 1.0 ? shape + 1.0 : shape) - 1.0 / 3.0),
          c_(1.0 / sqrt(9.0 * d_)) {}

    PARLCG_INLINE f64 shape() const { return shape_; }
    PARLCG_INLINE f64 greatest_base() const { return base(c_ * normal_reach); }

    PARLCG_LONG damped draw(attempts& source) const {
        if (shape_ == 1.0) return {source.exponential(), 0.0};
        const f64 accepted = attempts::until_accepted([&]() PARLCG_LAMBDA {
            const f64 t = c_ * source.normal();
            return candidate{t, accepts(t, source.uniform())};
        });
        // A division by zero would stop a program that traps on it.
        if (shape_.bits() == 0) return {base(accepted), f64::unbounded()};
        return {base(accepted), shape_ < 1.0 ? source.exponential() / shape_ : f64(0.0)};
    }

private:
    PARLCG_INLINE bool accepts(f64 t, f64 u) const {
        const f64 square = t * t;
        const bool is_squeezed =
            u * (1.0 + (t < 0.0 ? t : f64(0.0))) > 0.75 * d_ * (square * square);
        if (is_squeezed) return true;
        const f64 beyond_cubic = ln_1p_excess(t) + square * (0.5 - t * (1.0 / 3.0));
        return t > -1.0 && 1.0 - u < exp(3.0 * d_ * beyond_cubic);
    }

    PARLCG_INLINE f64 base(f64 t) const {
        const f64 root = 1.0 + t;
        return d_ * (root * root * root);
    }

    f64 shape_, d_, c_;
};

} // namespace parlcg::detail

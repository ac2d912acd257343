// The two methods that the Poisson and the binomial share.
#pragma once

#include "attempts.hpp"

namespace parlcg::detail {

/// For a small mean: walks up the probabilities. They sum to `total` times that of 0, and that of
/// k + 1 is `growth(k) / (k + 1)` times that of k.
template <class Growth>
PARLCG_INLINE uint64_t search(uint64_t word, f64 total, Growth growth) {
    attempts source(word);
    return nearest_integer(attempts::until_accepted([&]() PARLCG_LAMBDA {
        f64 k = 0.0;
        f64 term = 1.0;
        // The rest is multiplied where the term would be divided.
        for (f64 rest = source.uniform() * total; rest >= term && k < search_end; k = k + 1.0) {
            rest = (rest - term) * (k + 1.0);
            term = term * growth(k);
        }
        return candidate{k, k < search_end};
    }));
}

/// A factorial in the probability of a count, by its argument and how far that is below its mean.
struct factor {
    f64 x, shortfall;

    PARLCG_INLINE f64 product() const { return x; }

    template <class F>
    PARLCG_INLINE real<F> logarithm() const {
        const real<F> rounded = x.value();
        return rounded * ln_1p_excess(real<F>(shortfall.value()) * (1.0 / rounded)) -
               stirling_error(rounded);
    }
};

struct factor_pair {
    factor first, second;

    PARLCG_INLINE f64 product() const { return first.x * second.x; }

    template <class F>
    PARLCG_INLINE real<F> logarithm() const {
        return first.logarithm<F>() + second.logarithm<F>();
    }
};

/// For a large mean: Hörmann's transformed rejection.
class hat {
public:
    hat() = default;

    PARLCG_INLINE hat(f64 mean, f64 p, f64 divisor)
        : b_(1.15 + 2.53 * sqrt(mean * (1.0 - p))),
          a_(0.0248 * b_ - 0.0873 + 0.01 * p),
          whole_(nearest_whole(mean)),
          fraction_(mean - whole_) {
        const f64 inverse = 1.0 / b_;
        const f64 height = 1.125 + 1.6 * inverse;
        squeeze_ = 0.92 - 4.0 * inverse;
        ceiling_ = height * height * divisor;
    }

    /// `factors_of(k)` is a `factor` or a `factor_pair`.
    template <class FactorsOf>
    PARLCG_INLINE uint64_t sample(uint64_t word, f64 greatest, FactorsOf factors_of) const {
        attempts source(word);
        return nearest_integer(attempts::until_accepted([&]() PARLCG_LAMBDA {
            const f64 u = source.uniform() - 0.5;
            const f64 v = source.uniform();
            const f64 edge = 0.5 - u.abs();
            const f64 k = whole_ + nearest_whole((2.0 * a_ / edge + b_) * u + fraction_);
            if (edge >= 0.07 && v <= squeeze_) return candidate{k, true};
            return candidate{k, 0.0 <= k && k <= greatest && is_below(factors_of(k), edge, v)};
        }));
    }

private:
    /// Compares squares, which need no root. A `float` settles all but the closest cases.
    template <class Factors>
    PARLCG_INLINE bool is_below(const Factors& factors, f64 edge, f64 v) const {
        const f64 height = v * (edge * edge);
        const f64 slope = a_ + b_ * (edge * edge);
        const f64 level = height * height * ceiling_;
        const f64 scale = slope * slope * factors.product();
        const f64 estimate = bell<float>(factors);
        const bool is_clear = (level - scale * estimate).abs() > scale * (5e-4 * estimate + 1e-30);
        return level <= scale * (is_clear ? estimate : bell<double>(factors));
    }

    template <class F, class Factors>
    PARLCG_INLINE static f64 bell(const Factors& factors) {
        const real<F> logarithm = factors.template logarithm<F>();
        return exp(logarithm + logarithm).wide();
    }

    f64 b_, a_, whole_, fraction_, squeeze_, ceiling_;
};

} // namespace parlcg::detail

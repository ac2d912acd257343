// Counts of events: the Bernoulli, the binomial and the Poisson.
#pragma once

#include "../detail/counts.hpp"
#include "../detail/whole_number.hpp"
#include "../error.hpp"

namespace parlcg::detail::distributions {

/// 1 with probability `p`, and otherwise 0.
template <class T = bool>
class bernoulli {
    static_assert(is_integer<T> || is_same<T, bool>, "this distribution draws bool or an integer");

public:
    using input = uint64_t;

    PARLCG_INLINE explicit bernoulli(double p)
        : threshold_(static_cast<uint64_t>((require_within("p", p, 0.0, 1.0) * 0x1p63).value())) {}

    PARLCG_INLINE T sample(input word) const { return static_cast<T>(word >> 1 < threshold_); }

private:
    uint64_t threshold_;
};

/// The successes in `n` trials, each with probability `p`.
template <class T = int64_t>
class binomial {
public:
    using input = uint64_t;

    PARLCG_LONG binomial(whole_number n, double p)
        : n_(n.to_u64("n")), counts_failures_(require_within("p", p, 0.0, 1.0) > 0.5) {
        require_count_fits<T>(n_);
        p_ = counts_failures_ ? 1.0 - f64(p) : f64(p);
        const f64 trials = f64::nearest(n_);
        const f64 q = 1.0 - p_;
        const f64 mean = require_within("n * min(p, 1 - p)", trials * p_, 0.0, greatest_mean);
        if (mean < searched_below) {
            odds_ = p_ / q;
            total_ = exp(-trials * ln_1p(-p_));
        } else {
            const f64 sum = trials + 2.0;
            const f64 spread = (trials + 1.0) * p_ * q;
            hat_ = hat(mean, p_, tau * sum * (spread * spread) * exp(-2.0 * stirling_error(sum)));
        }
    }

    PARLCG_INLINE T sample(input word) const {
        const uint64_t count = count_rarer(word);
        return static_cast<T>(counts_failures_ ? n_ - count : count);
    }

private:
    PARLCG_LONG uint64_t count_rarer(uint64_t word) const {
        const f64 trials = f64::nearest(n_);
        if (trials * p_ < searched_below) {
            return search(word, total_, [&](f64 k) PARLCG_LAMBDA { return (trials - k) * odds_; });
        }
        return hat_.sample(word, trials, [&](f64 k) PARLCG_LAMBDA {
            const f64 shortfall = (trials + 2.0) * p_ - (k + 1.0);
            return factor_pair{{k + 1.0, shortfall}, {trials - k + 1.0, -shortfall}};
        });
    }

    uint64_t n_;
    bool counts_failures_;
    // Of the rarer outcome.
    f64 p_, odds_{}, total_{};
    hat hat_{};
};

template <class T = int64_t>
class poisson {
public:
    using input = uint64_t;

    PARLCG_LONG explicit poisson(double mean)
        : mean_(require_within("the mean", mean, 0.0, greatest_mean)) {
        require_count_fits<T>(nearest_integer(1.001 * mean_));
        if (mean_ < searched_below) {
            total_ = exp(mean_);
        } else {
            hat_ = hat(mean_, 0.0, tau * (mean_ * mean_));
        }
    }

    PARLCG_INLINE T sample(input word) const { return static_cast<T>(count(word)); }

private:
    PARLCG_LONG uint64_t count(uint64_t word) const {
        if (mean_ < searched_below)
            return search(word, total_, [&](f64) PARLCG_LAMBDA { return mean_; });
        return hat_.sample(word, f64::unbounded(),
                           [&](f64 k) PARLCG_LAMBDA { return factor{k + 1.0, mean_ - (k + 1.0)}; });
    }

    f64 mean_, total_{};
    hat hat_{};
};

} // namespace parlcg::detail::distributions

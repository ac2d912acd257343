// The normal within a range, by rejection from whichever proposal suits the range.
#pragma once

#include "../detail/attempts.hpp"
#include "../detail/parameter.hpp"
#include "../error.hpp"

namespace parlcg::detail::distributions {

/// Floats from `normal(mean, sd)` that lie in [low, high]. A bound may be infinite.
template <class F>
class truncated_normal {
public:
    using input = uint64_t;

    PARLCG_LONG truncated_normal(float_parameter<F> low, float_parameter<F> high,
                                 float_parameter<F> mean = 0, float_parameter<F> sd = 1)
        : low_(low), high_(high) {
        const f64 centre =
            require_within("the mean", mean, -greatest_parameter, greatest_parameter);
        const f64 unit = require_moderate("the standard deviation", sd);
        require_that(!low_.is_nan(), "the lower end", low_, "a number");
        require_that(!high_.is_nan(), "the upper end", high_, "a number");
        require_range(low_ < high_);
        require_within("the range's width", high_ - low_, least_parameter, f64::unbounded());

        mode_ = clamp(centre, low_, high_);
        depth_ = require_within("the range's distance from the mean in sd",
                                (mode_ - centre).abs() / unit, 0.0, greatest_parameter);
        const f64 below = (mode_ - low_) / unit;
        const f64 above = (high_ - mode_) / unit;
        const bool runs_down = below > above;
        step_ = runs_down ? -unit : unit;
        near_ = runs_down ? -above : -below;
        far_ = runs_down ? below : above;
        tail_scale_ = 2.0 / (depth_ + sqrt(depth_ * depth_ + 4.0));

        const f64 reach = exponential_reach * tail_scale_;
        require_no_overflow<F>(value_at(-reach).value());
        require_no_overflow<F>(value_at(reach).value());
    }

    PARLCG_INLINE F sample(input word) const {
        attempts source(word);
        return narrow<F>(
            value_at(attempts::until_accepted([&]() PARLCG_LAMBDA { return attempt(source); })));
    }

private:
    /// How far the logarithm of the density falls from the mode to `offset`.
    PARLCG_INLINE f64 fall(f64 offset) const { return offset * (depth_ + 0.5 * offset); }

    PARLCG_INLINE f64 value_at(f64 offset) const {
        return clamp(mode_ + step_ * offset, low_, high_);
    }

    PARLCG_LONG candidate attempt(attempts& source) const {
        if (fall(far_) <= 1.0) {
            const f64 offset = near_ + (far_ - near_) * source.uniform();
            return thinned(source, offset, fall(offset));
        }
        if (near_ < 0.0) {
            const f64 z = source.normal();
            return {z, near_ <= z && z <= far_};
        }
        const f64 offset = source.exponential() * tail_scale_;
        const f64 miss = offset - tail_scale_;
        return thinned(source, offset, 0.5 * miss * miss);
    }

    PARLCG_INLINE candidate thinned(attempts& source, f64 offset, f64 loss) const {
        return {offset, source.uniform() < exp(-loss) && offset <= far_};
    }

    f64 low_, high_, mode_;
    // Offsets count `step_`s from the mode, and run from `near_` to `far_`: the longer way is up.
    f64 step_, near_, far_;
    // The distance from the mean to the mode, and the best exponential proposal at that distance.
    f64 depth_, tail_scale_;
};

} // namespace parlcg::detail::distributions

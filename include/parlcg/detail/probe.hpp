// What the self-test asks of the functions and of directions.
#pragma once

#include "../distributions.hpp"
#include "../math.hpp"

namespace parlcg::detail::distributions {

/// A digest of each function's result, for an argument of up to `reach`, and of a direction.
template <class F>
struct probe {
    using input = uint128;

    PARLCG_INLINE explicit probe(double greatest) : reach(greatest) {}

    PARLCG_LONG uint64_t sample(input words) const {
        const unit_vector<F, 3> heading = direction<F, 3>().sample(words);
        const F x = (real<F>(heading[0]).abs() * reach).value();
        const F results[] = {
            math::exp(x), math::log(x), math::sin(x), math::cos(x), math::pow(x, heading[1]),
            heading[2]};
        uint64_t digest = 0;
        for (const F result : results) digest = mix(digest) ^ real<F>(result).bits();
        return digest;
    }

    double reach;
};

} // namespace parlcg::detail::distributions

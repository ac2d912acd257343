// The randomness of a rejection method. It all grows from one word, so that a value takes one
// draw from the generator however many attempts it needs.
#pragma once

#include "../generated/constants.hpp"
#include "quantiles.hpp"

namespace parlcg::detail {

/// SplitMix64's finaliser.
PARLCG_INLINE uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58'476D'1CE4'E5B9;
    x = (x ^ x >> 27) * 0x94D0'49BB'1331'11EB;
    return x ^ x >> 31;
}

struct candidate {
    f64 value;
    bool is_accepted;
};

class attempts {
public:
    PARLCG_INLINE explicit attempts(uint64_t word) : counter_(word) {}

    /// The first value that `attempt()` accepts. The bound is beyond the reach of any word.
    template <class Attempt>
    PARLCG_INLINE static f64 until_accepted(Attempt attempt) {
        for (uint32_t made = 0; made < most_attempts; ++made) {
            const candidate next = attempt();
            if (next.is_accepted) return next.value;
        }
        return 0.0;
    }

    /// Strictly between 0 and 1.
    PARLCG_INLINE f64 uniform() {
        return f64::from_bits(f64::one_bits | word() >> 12) - (1.0 - 0x1p-53);
    }
    PARLCG_INLINE f64 normal() { return normal_quantile<double>(word()); }
    PARLCG_INLINE f64 exponential() { return -ln(uniform()); }

private:
    PARLCG_INLINE uint64_t word() { return mix(counter_ += golden); }

    uint64_t counter_;
};

} // namespace parlcg::detail

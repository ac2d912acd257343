// Arithmetic modulo a constant, by Möller and Granlund's reciprocal: no processor need divide.
#pragma once

#include "../uint128.hpp"

namespace parlcg::detail {

/// The low word of (2^128 - 1) / `divisor`, whose top bit is set.
PARLCG_INLINE constexpr uint64_t reciprocal_of(uint64_t divisor) {
    uint64_t quotient = 0;
    uint128 remainder = 0;
    for (int bit = 0; bit < 128; ++bit) {
        remainder = remainder << 1 | 1;
        const bool fits = divisor <= remainder;
        if (fits) remainder = remainder - divisor;
        quotient = quotient << 1 | (fits ? 1 : 0);
    }
    return quotient;
}

template <uint64_t m>
class modulo {
    static constexpr int shift = 64 - bit_width(m);
    static constexpr uint64_t aligned = m << shift;
    static constexpr uint64_t reciprocal = reciprocal_of(aligned);

public:
    using residue = uint64_t;

    struct division {
        uint64_t quotient, remainder;
    };

    /// For a dividend below m · 2^64.
    PARLCG_INLINE static division divide(uint128 dividend) {
        const uint128 scaled = dividend << shift;
        const uint128 estimate = multiply_wide(reciprocal, scaled.high) + scaled;
        uint64_t quotient = estimate.high + 1;
        uint64_t remainder = scaled.low - quotient * aligned;
        if (remainder > estimate.low) {
            --quotient;
            remainder += aligned;
        }
        if (remainder >= aligned) {
            ++quotient;
            remainder -= aligned;
        }
        return {quotient, remainder >> shift};
    }

    PARLCG_INLINE static uint64_t multiply_add(uint64_t a, uint64_t x, uint64_t c) {
        if constexpr (shift >= 32) {
            return (a * x + c) % m;
        } else {
            return divide(multiply_wide(a, x) + c).remainder;
        }
    }

    /// The first 64 binary places of x / m.
    PARLCG_INLINE static uint64_t fraction(uint64_t x) {
        return divide(uint128::of_words(x, 0)).quotient;
    }
};

} // namespace parlcg::detail

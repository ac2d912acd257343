// An angle as a count of quarter turns and what is left, with its sine and cosine.
#pragma once

#include "../uint128.hpp"
#include "math.hpp"

namespace parlcg::detail {

template <class F>
struct angle {
    using R = real<F>;

    /// Only its last two bits count.
    bits_of<F> quadrant;
    R rest;

    PARLCG_INLINE static bool is_near(R x) {
        return x.magnitude() < R(greatest_near_angle<F>).bits();
    }

    /// By Cody and Waite's method, with what each difference rounds off.
    PARLCG_INLINE static angle of_near(R x) {
        const R rounded = x * quadrants_per_radian + rounder<F>();
        const R k = rounded - rounder<F>();
        const R of_second = k * half_pi_1<F>;
        const R of_third = k * half_pi_2<F>;
        const R first = x - k * half_pi_0<F>;
        const R second = first - of_second;
        const R third = second - of_third;
        const R rounded_off = (first - second - of_second) + (second - third - of_third);
        return {rounded.bits(), third + (rounded_off - k * half_pi_3<F>)};
    }

    PARLCG_INLINE R sine() const {
        const R square = rest * rest;
        const R of_even = rest + rest * square * sine_in_pairs(square);
        const R of_odd = 1.0 + square * cosine_in_pairs(square);
        // By a mask, since a CPU could not predict a branch.
        const bits_of<F> if_odd = hide_bits(0 - (quadrant & 1));
        const bits_of<F> size = (of_even.bits() & ~if_odd) | (of_odd.bits() & if_odd);
        return R::from_bits(size ^ (quadrant << (width<F> - 2) & R::sign_bit));
    }

    PARLCG_INLINE R cosine() const { return angle{quadrant + 1, rest}.sine(); }
};

/// By Payne and Hanek's method, for a finite `x` of 2^20 or more.
PARLCG_INLINE angle<double> far_angle(f64 x) {
    // Bits of 2/π before these 192 add whole turns.
    const auto start = static_cast<int>(x.bits() >> 52) - 1024;
    const uint64_t significand = x.bits() << 11 | f64::sign_bit;
    const uint64_t* words = two_over_pi() + start / 64;
    uint128 products[3];
    for (int at = 0; at < 3; ++at) {
        products[at] =
            uint128((uint128::of_words(words[at], words[at + 1]) << start % 64).high) * significand;
    }
    const uint128 turns = (products[0] << 64) + products[1] + products[2].high;

    const bool is_negative = (turns << 2).high >> 63 == 1;
    const uint128 fraction = is_negative ? 0 - (turns << 2) : turns << 2;
    const int zeros = (128 - bit_width(fraction)) % 128;
    const f64 size = f64::nearest(multiply_high((fraction << zeros).high, half_pi_word)) *
                     f64::power_of_two(-63 - zeros);
    return {(turns + (uint128(1) << 125)).high >> 62, is_negative ? -size : size};
}

/// Finds the angle of a finite `x` that is not negative, and not near.
PARLCG_ROUTINE
template <class F>
PARLCG_COLD void reduce_large(f64 x, angle<F>& reduced) {
    const angle<double> wide = angle<double>::is_near(x) ? angle<double>::of_near(x) : far_angle(x);
    reduced = {static_cast<bits_of<F>>(wide.quadrant), wide.rest.value()};
}

} // namespace parlcg::detail

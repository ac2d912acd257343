// Powers, as e^(y ln x). The product magnifies the logarithm's error, so that has 64 good bits.
#pragma once

#include "math.hpp"

namespace parlcg::detail {

/// A number, and a much smaller one that belongs to it.
struct two_parts {
    f64 high, low;
};

/// `x`, cut off after so many bits.
PARLCG_INLINE f64 leading(f64 x, int bits) {
    return f64::from_bits(x.bits() & ~uint64_t{0} << (53 - bits));
}

/// The first must be the larger, or 0.
PARLCG_INLINE two_parts exact_sum(f64 larger, f64 smaller) {
    const f64 sum = larger + smaller;
    return {sum, larger - sum + smaller};
}

/// ln(1 + f) is 2 atanh s + 2 atanh u, where s has so few bits that its cube is exact, and u is
/// tiny.
PARLCG_INLINE two_parts long_log(f64 k, f64 f) {
    const f64 s = leading(f / (2.0 + f), 17);
    const f64 f_high = leading(f, 26);
    const f64 u = (f - 2.0 * s - s * f_high - s * (f - f_high)) / (2.0 + f - s * f);

    const f64 square = s * s;
    const f64 cube = square * s;
    const f64 second = cube * (2.0 / 3.0);
    const f64 of_second = (2.0 * (cube - second) - second) * (1.0 / 3.0);
    const two_parts terms = exact_sum(2.0 * s, second);
    const two_parts large = exact_sum(k * ln_2_high<double>, terms.high);
    const f64 errors = of_second + terms.low + (large.low + k * ln_2_low<double>);
    const f64 rest =
        cube * square * atanh_tail_in_pairs(square) + (u * (2.0 + u * u * (2.0 / 3.0)) + errors);
    const f64 high = leading(large.high + rest, 26);
    return {high, large.high - high + rest};
}

/// (2^k (1 + f))^y, for a finite `y`.
PARLCG_INLINE f64 pow_of_parts(f64 k, f64 f, f64 y) {
    const two_parts log = long_log(k, f);
    const f64 y_high = leading(y, 26);
    const f64 x = y_high * log.high;
    const auto power = reduced_power<double>::clamped(x);
    const f64 low = (power.x == x ? (y - y_high) * log.high + y * log.low : f64(0.0)) - power.low;
    const f64 r = power.high + low;
    const two_parts first = exact_sum(1.0, power.high);
    return power.scaled(first.high + (first.low + low + r * r * exp_in_pairs(r)));
}

PARLCG_INLINE f32 pow_of_parts(f64 k, f64 f, f32 narrow_y) {
    const f64 y = narrow_y.wide();
    const f64 s = f / (2.0 + f);
    const f64 doublings = clamp(y * k + y * s * short_log2_in_pairs(s * s), -160.0, 160.0);
    const f64 rounded = doublings + rounder<double>();
    const f64 near_one = short_exp2_in_pairs(doublings - (rounded - rounder<double>()));
    return narrow<float>(f64::from_bits(near_one.bits() + (rounded.bits() << 52)));
}

/// Whether `y`, which is not 0, is whole or infinite, and whether it is odd.
struct parity {
    bool is_whole = false, is_odd = false;

    template <class F>
    PARLCG_INLINE explicit parity(real<F> y) {
        using R = real<F>;
        if (y.magnitude() < R::one_bits) return;
        const auto doublings = static_cast<int>((y.magnitude() - R::one_bits) >> fraction_bits<F>);
        is_whole = doublings > fraction_bits<F>;
        if (is_whole) return;
        // For 1, the units' bit is the last of the exponent, which is set.
        const bits_of<F> from_units = y.bits() << (width<F> - 1 - fraction_bits<F> + doublings);
        is_whole = from_units << 1 == 0;
        is_odd = from_units == R::sign_bit;
    }
};

PARLCG_ROUTINE
template <class F>
PARLCG_COLD F pow_of_any(real<F> x, real<F> y) {
    using R = real<F>;
    const auto base = x.magnitude();
    if (y.magnitude() == 0 || (base == R::one_bits && !x.is_negative())) return 1;
    const parity exponent(y);
    const bool is_end = base == 0 || base == R::infinity_bits;
    if (x.is_nan() || y.is_nan() || (x.is_negative() && !is_end && !exponent.is_whole)) {
        return R::not_a_number().value();
    }
    auto size = base;
    if (base != R::one_bits && (is_end || !y.is_finite())) {
        size = (base > R::one_bits) == y.is_negative() ? 0 : +R::infinity_bits;
    } else if (base != R::one_bits) {
        const auto parts = binary_parts<F>::of_any(x.abs());
        size = hide_bits(pow_of_parts(parts.doublings.wide(), parts.f.wide(), y).bits());
    }
    if (x.is_negative() && exponent.is_odd) size |= R::sign_bit;
    return R::from_bits(hide_bits(size)).value();
}

} // namespace parlcg::detail

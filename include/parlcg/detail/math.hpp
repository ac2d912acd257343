// The logarithm and exponential of the distributions, and the parts that `parlcg::math` shares.
#pragma once

#include "../generated/series.hpp"
#include "real.hpp"

namespace parlcg::detail {

PARLCG_INLINE f64 sqrt(f64 x) { return ieee::sqrt(x.value()); }
PARLCG_INLINE f32 root(f32 x) { return ieee::sqrt(x.value()); }
PARLCG_INLINE f64 root(f64 x) { return sqrt(x); }

/// Adding this to a number of modest size rounds it to a whole one, in the last bits of the sum.
template <class F>
PARLCG_INLINE real<F> rounder() {
    return 1.5 * static_cast<double>(real<F>::least_normal_bits);
}

PARLCG_INLINE f64 nearest_whole(f64 x) { return x + rounder<double>() - rounder<double>(); }

PARLCG_INLINE uint64_t nearest_integer(f64 x) {
    return (x + rounder<double>()).bits() - rounder<double>().bits();
}

/// `x` rounded to `F`, even where the process flushes subnormal numbers.
template <class F>
PARLCG_INLINE F narrow(f64 x) {
    if constexpr (is_same<F, float>) {
        if (x.abs() < 0x1p-126) {
            const auto magnitude = static_cast<uint32_t>((x.abs() + 0x1p-97).bits());
            return f32::from_bits(magnitude | static_cast<uint32_t>(x.bits() >> 63) << 31).value();
        }
    }
    return real<F>(x.value()).value();
}

/// x = k ln 2 + high - low, with ln 2 in two parts so that `high` is exact.
template <class F>
struct reduced_power {
    using R = real<F>;

    /// The last bits of `rounded` are k.
    R x, rounded, high, low;

    PARLCG_INLINE explicit reduced_power(R power) : x(power), rounded(x * log2_e + rounder<F>()) {
        const R k = rounded - rounder<F>();
        high = x - k * ln_2_high<F>;
        low = k * ln_2_low<F>;
    }

    /// Beyond the two ends the result is settled.
    PARLCG_INLINE static reduced_power clamped(R power) {
        return reduced_power(
            clamp(power, -ln_2 * (bias<F> + fraction_bits<F> + 1), ln_2 * (bias<F> + 1.25)));
    }

    /// near_one 2^k, if that is a normal number.
    PARLCG_INLINE R unchecked(R near_one) const { return R::from_bits(bits_of_scaled(near_one)); }

    PARLCG_INLINE R scaled(R near_one) const {
        const auto bits = bits_of_scaled(near_one);
        if (bits - R::least_normal_bits < R::infinity_bits - R::least_normal_bits) {
            return R::from_bits(bits);
        }
        if (x > 0.0) return R::unbounded();
        // A subnormal result is rounded beside 1, where nothing flushes it.
        const R share = R::from_bits(bits + R::one_bits - R::least_normal_bits);
        return R::from_bits((share + 1.0).bits() - R::one_bits);
    }

private:
    PARLCG_INLINE bits_of<F> bits_of_scaled(R near_one) const {
        return near_one.bits() + (rounded.bits() << fraction_bits<F>);
    }
};

template <class F>
PARLCG_INLINE real<F> exp(real<F> x) {
    const auto power = reduced_power<F>::clamped(x);
    const real<F> r = power.high - power.low;
    return power.scaled(1.0 + (r + r * r * exp_series(r)));
}

/// A number as 2^doublings (1 + f), with 1 + f between √½ and √2.
template <class F>
struct binary_parts {
    real<F> doublings, f;

    PARLCG_INLINE explicit binary_parts(real<F> x) {
        using R = real<F>;
        const auto least = R(root_half).bits();
        const auto moved = x.bits() + (R::one_bits - least);
        doublings = R::from_signed(moved >> fraction_bits<F>) -
                    R::from_signed(R::one_bits >> fraction_bits<F>);
        f = R::from_bits(least + (moved & (R::least_normal_bits - 1))) - 1.0;
    }

    /// The same for a positive `x` that may be subnormal, and is then a count of the least number.
    PARLCG_INLINE static binary_parts of_any(real<F> x) {
        using R = real<F>;
        if (x.is_normal()) return binary_parts(x);
        const R first = static_cast<double>(R::least_normal_bits);
        binary_parts parts(R::from_bits(first.bits() | x.bits()) - first);
        parts.doublings = parts.doublings - (bias<F> + fraction_bits<F> - 1.0);
        return parts;
    }
};

/// ln(1 + f) - f, for the `f` of `binary_parts`.
template <class F>
PARLCG_INLINE real<F> excess_near_one(real<F> f) {
    const real<F> s = f / (2.0 + f);
    return s * (s * s * atanh_series(s * s) - f);
}

/// For a positive, normal `x`.
template <class F>
PARLCG_INLINE real<F> ln(real<F> x) {
    const binary_parts<F> parts(x);
    return parts.doublings * ln_2 + (parts.f + excess_near_one(parts.f));
}

/// ln(1 + x) - x, without the cancellation.
template <class F>
PARLCG_INLINE real<F> ln_1p_excess(real<F> x) {
    const binary_parts<F> parts(1.0 + x);
    const real<F> f = parts.doublings == 0.0 ? x : parts.f;
    return parts.doublings * ln_2 + (f - x) + excess_near_one(f);
}

PARLCG_INLINE f64 ln_1p(f64 x) { return x + ln_1p_excess(x); }

/// What Stirling's formula lacks of ln x!, for a whole `x` from 1.
template <class F>
PARLCG_INLINE real<F> stirling_error(real<F> x) {
    if (x <= static_cast<double>(tabled_stirling_errors)) {
        return stirling_errors()[nearest_integer(x.wide()) - 1];
    }
    const real<F> inverse = 1.0 / x;
    return inverse * stirling_series(inverse * inverse);
}

} // namespace parlcg::detail

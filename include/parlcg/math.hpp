// Elementary functions that give the same bits on every CPU and GPU, under any compiler's flags.
//
// They are within 2 units in the last place, and have C's results for zeros, infinities and NaN.
// As in <cmath>, the result is a `float` if the arguments all are, and otherwise a `double`.
#pragma once

#include "detail/angle.hpp"
#include "detail/pow.hpp"

namespace parlcg::detail {

template <class... T>
struct promotion {
    static_assert(((is_float<T> || is_integer<T>) && ...),
                  "parlcg::math takes floats, doubles and integers");
    using type = conditional<(is_same<T, float> && ...), float, double>;
};
template <class... T>
using promoted = typename promotion<T...>::type;

template <class F, class T>
PARLCG_INLINE real<F> argument(T x) {
    if constexpr (is_float<T>) {
        return x;
    } else {
        return real<F>::nearest(x);
    }
}

template <class F>
PARLCG_INLINE real<F> near_one(const reduced_power<F>& power) {
    const real<F> r = power.high - power.low;
    return 1.0 + (r + r * r * exp_in_pairs(r));
}

PARLCG_ROUTINE
template <class F>
PARLCG_COLD F exp_of_any(real<F> x) {
    if (x.is_nan()) return real<F>::not_a_number().value();
    if (!x.is_finite()) return x.is_negative() ? 0 : x.value();
    const auto power = reduced_power<F>::clamped(x);
    return power.scaled(near_one(power)).value();
}

template <class F>
PARLCG_INLINE real<F> log_of_parts(binary_parts<F> parts) {
    const real<F> k = parts.doublings;
    const real<F> s = parts.f / (2.0 + parts.f);
    const real<F> square = s * s;
    const real<F> higher = s * square * atanh_in_pairs(square);
    return k * ln_2_high<F> + (parts.f + (higher + (k * ln_2_low<F> - s * parts.f)));
}

PARLCG_ROUTINE
template <class F>
PARLCG_COLD F log_of_any(real<F> x) {
    if (x.magnitude() == 0) return (-real<F>::unbounded()).value();
    if (x.is_negative() || x.is_nan()) return real<F>::not_a_number().value();
    return (x.is_finite() ? log_of_parts(binary_parts<F>::of_any(x)) : x).value();
}

template <bool is_cosine, class F>
PARLCG_INLINE F wave(real<F> x) {
    using R = real<F>;
    angle<F> turned{};
    if (angle<F>::is_near(x)) {
        turned = angle<F>::of_near(x.abs());
    } else if (x.is_finite()) {
        // A GPU keeps in memory whatever a call is given by reference.
        angle<F> reduced{};
        reduce_large(x.abs().wide(), reduced);
        turned = reduced;
    } else {
        return R::not_a_number().value();
    }
    if (is_cosine) return turned.cosine().value();
    // A subnormal number would be lost in a program that flushes them.
    if (x.magnitude() < R::power_of_two(-30).bits()) return x.value();
    return R::from_bits(turned.sine().bits() ^ (x.bits() & R::sign_bit)).value();
}

} // namespace parlcg::detail

namespace parlcg::math {

template <class T, class F = detail::promoted<T>>
PARLCG_INLINE F exp(T given) {
    using reduced = detail::reduced_power<F>;
    const auto x = detail::argument<F>(given);
    if (x.magnitude() >= detail::real<F>(detail::ln_2 * (detail::bias<F> - 2)).bits()) {
        return detail::exp_of_any(x);
    }
    const reduced power(x);
    return power.unchecked(detail::near_one(power)).value();
}

template <class T, class F = detail::promoted<T>>
PARLCG_INLINE F log(T given) {
    const auto x = detail::argument<F>(given);
    if (!x.is_normal()) return detail::log_of_any(x);
    return detail::log_of_parts(detail::binary_parts<F>(x)).value();
}

template <class T, class F = detail::promoted<T>>
PARLCG_INLINE F sin(T radians) {
    return detail::wave<false>(detail::argument<F>(radians));
}

template <class T, class F = detail::promoted<T>>
PARLCG_INLINE F cos(T radians) {
    return detail::wave<true>(detail::argument<F>(radians));
}

/// `a * b`, rounded by itself: no compiler can fuse it with a later sum.
template <class T, class U, class F = detail::promoted<T, U>>
PARLCG_INLINE F multiply(T a, U b) {
    return (detail::argument<F>(a) * detail::argument<F>(b)).value();
}

/// It is exact where the power is a normal float, as 10² is.
template <class T, class U, class F = detail::promoted<T, U>>
PARLCG_INLINE F pow(T base, U exponent) {
    const auto x = detail::argument<F>(base);
    const auto y = detail::argument<F>(exponent);
    if (!x.is_normal() || !y.is_finite()) return detail::pow_of_any(x, y);
    const detail::binary_parts<double> parts(x.wide());
    return detail::pow_of_parts(parts.doublings, parts.f, y).value();
}

} // namespace parlcg::math

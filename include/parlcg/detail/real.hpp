// A float whose arithmetic no compiler flag can change.
#pragma once

#include "traits.hpp"

namespace parlcg::detail {

template <class F>
inline constexpr int fraction_bits = sizeof(F) == 4 ? 23 : 52;
/// The exponent field of 1.
template <class F>
inline constexpr int bias = sizeof(F) == 4 ? 127 : 1023;

/// Each value is hidden as it is made, so each operation rounds once, in the order written.
template <class F>
class real {
    static_assert(is_float<F>, "this distribution draws float or double");

public:
    using bits_type = bits_of<F>;
    enum : bits_type {
        sign_bit = bits_type{1} << (width<F> - 1),
        least_normal_bits = bits_type{1} << fraction_bits<F>,
        infinity_bits = sign_bit - least_normal_bits,
        one_bits = (sign_bit >> 1) - least_normal_bits,
    };

    real() = default;
    PARLCG_INLINE real(double x) : value_(ieee::hide(static_cast<F>(x))) {}
    template <class Integer, class = only_if<is_integer<Integer>>>
    PARLCG_INLINE real(Integer n) : real(static_cast<F>(n)) {}
    PARLCG_INLINE real(float x) {
        if constexpr (is_same<F, float>) {
            value_ = ieee::hide(x);
        } else {
            value_ = ieee::widen(x);
        }
    }

    /// The nearest value to the integer `n`.
    template <class Integer>
    PARLCG_INLINE static real nearest(Integer n) {
        return static_cast<F>(n);
    }
    /// The nearest value to `word` in two's complement.
    PARLCG_INLINE static real from_signed(bits_type word) {
        return nearest(static_cast<conditional<sizeof(F) == 4, int32_t, int64_t>>(word));
    }
    /// The nearest value to `word`, without the branch that x86 takes on the top bit of 64.
    PARLCG_INLINE static real from_unsigned(bits_type word) {
#ifndef PARLCG_ON_DEVICE
        if constexpr (sizeof(F) == 8) {
            const real high = from_bits(bit_cast<uint64_t>(0x1p84) | word >> 32);
            const real low = from_bits(bit_cast<uint64_t>(0x1p52) | (word & 0xFFFF'FFFF));
            return high - (0x1p84 + 0x1p52) + low;
        }
#endif
        return nearest(word);
    }
    PARLCG_INLINE static real from_bits(bits_type word) { return bit_cast<F>(word); }
    /// Under -ffast-math, Clang warns of any function that is named `infinity`.
    PARLCG_INLINE static real unbounded() { return from_bits(infinity_bits); }
    PARLCG_INLINE static real not_a_number() {
        return from_bits(hide_bits(infinity_bits | least_normal_bits >> 1));
    }
    PARLCG_INLINE static real power_of_two(int exponent) {
        return from_bits(one_bits + (static_cast<bits_type>(exponent) << fraction_bits<F>));
    }

    PARLCG_INLINE F value() const { return value_; }
    PARLCG_INLINE real<double> wide() const { return value_; }
    PARLCG_INLINE bits_type bits() const { return bit_cast<bits_type>(value_); }

    // By the bits, as -ffast-math assumes the answers.
    PARLCG_INLINE bits_type magnitude() const { return hide_bits(bits()) & ~sign_bit; }
    PARLCG_INLINE bool is_finite() const { return magnitude() < infinity_bits; }
    PARLCG_INLINE bool is_nan() const { return magnitude() > infinity_bits; }
    PARLCG_INLINE bool is_negative() const { return hide_bits(bits()) >= sign_bit; }
    /// Whether it is positive, and neither subnormal nor infinite.
    PARLCG_INLINE bool is_normal() const {
        return hide_bits(bits()) - least_normal_bits < infinity_bits - least_normal_bits;
    }
    PARLCG_INLINE real abs() const { return from_bits(bits() & ~sign_bit); }
    PARLCG_INLINE real operator-() const { return from_bits(bits() ^ sign_bit); }

    PARLCG_INLINE friend real operator+(real a, real b) { return ieee::add(a.value_, b.value_); }
    PARLCG_INLINE friend real operator-(real a, real b) {
        return ieee::subtract(a.value_, b.value_);
    }
    PARLCG_INLINE friend real operator*(real a, real b) {
        return ieee::multiply(a.value_, b.value_);
    }
    PARLCG_INLINE friend real operator/(real a, real b) { return ieee::divide(a.value_, b.value_); }

    // NaN is refused as a parameter and arises nowhere, so the order is total.
    PARLCG_INLINE friend bool operator<(real a, real b) { return ieee::less(a.value_, b.value_); }
    PARLCG_INLINE friend bool operator>(real a, real b) { return b < a; }
    PARLCG_INLINE friend bool operator<=(real a, real b) { return !(b < a); }
    PARLCG_INLINE friend bool operator>=(real a, real b) { return !(a < b); }
    PARLCG_INLINE friend bool operator==(real a, real b) { return a <= b && a >= b; }

private:
    F value_;
};

using f32 = real<float>;
using f64 = real<double>;

template <class F>
PARLCG_INLINE real<F> clamp(real<F> x, named<real<F>> low, named<real<F>> high) {
    const real<F> raised = x < low ? low : x;
    return raised > high ? high : raised;
}

/// By Horner's rule, from the constant term up.
template <class F, class... Higher>
PARLCG_INLINE real<F> polynomial([[maybe_unused]] real<F> x, F constant, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return constant;
    } else {
        return polynomial(x, higher...) * x + constant;
    }
}

/// The same polynomial by Estrin's scheme, in groups of four terms.
template <class F, class... Higher>
PARLCG_INLINE real<F> in_pairs(real<F> x, F a, Higher... higher) {
    return polynomial(x, a, higher...);
}
template <class F>
PARLCG_INLINE real<F> in_pairs(real<F> x, F a, F b, F c) {
    return c * (x * x) + polynomial(x, a, b);
}
template <class F, class... Higher>
PARLCG_INLINE real<F> in_pairs(real<F> x, F a, F b, F c, F d, Higher... higher) {
    const real<F> square = x * x;
    const real<F> four = polynomial(x, c, d) * square + polynomial(x, a, b);
    if constexpr (sizeof...(higher) == 0) {
        return four;
    } else {
        return in_pairs(x, higher...) * (square * square) + four;
    }
}

} // namespace parlcg::detail

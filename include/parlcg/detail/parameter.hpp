// A distribution's parameter as the caller wrote it. C++ would narrow it to the draw's type in
// silence.
//
// Numbers come by value, since a kernel cannot refer to a constant of the host. Objects that stand
// for one, such as a `std::atomic`, come by reference.
#pragma once

#include "whole_number.hpp"

namespace parlcg::detail {

/// For `decltype` alone: whether an argument converts to `double`.
PARLCG_HOST_AND_DEVICE void take_double(double);

template <class T>
using if_number = decltype(take_double(some<T>()), only_if<!is_object<T>>{});
template <class T>
using if_object = decltype(take_double(some<T>()), only_if<is_object<T>>{});

/// A number that is rounded to `F`, unless that would make it zero or infinite.
template <class F>
class float_parameter {
public:
    PARLCG_INLINE float_parameter() : float_parameter(0) {}
    template <class T, if_number<T> = 0>
    PARLCG_INLINE float_parameter(T number) : value_(rounded(number)) {}
    template <class T, if_object<T> = 0>
    PARLCG_INLINE float_parameter(T&& object) // NOLINT: no parameter converts to `double`.
        : value_(rounded(static_cast<double>(object))) {}

    template <class G>
    PARLCG_INLINE operator real<G>() const {
        return value_.value();
    }

private:
    template <class T>
    PARLCG_INLINE static real<F> rounded(T number) {
        if constexpr (is_float<T> && sizeof(T) <= sizeof(F)) {
            return number;
        } else if constexpr (is_same<T, double>) {
            const f64 size = f64(number).abs();
            // Half of the least float, and half way from the greatest to the next power of two.
            if (size.is_finite() && size.bits() != 0 &&
                (size <= 0x1p-150 || size >= 0x1.ffffffp127)) {
                refuse_with("%s of %.15g does not fit float: choose double", "a parameter", number);
            }
            return number;
        } else if constexpr (is_long_double<T>) {
            const f64 nearest = static_cast<double>(number);
            const bool is_lost = (nearest.abs().bits() == 0 || !nearest.is_finite()) &&
                                 number / 2 != number && !nearest.is_nan();
            require(!is_lost, "a long double does not fit double");
            return rounded(nearest.value());
        } else {
            return real<F>::nearest(number);
        }
    }

    real<F> value_;
};

/// A number that `T` holds exactly. It may be written as a float, such as `1e6`.
template <class T>
class integer_parameter {
public:
    integer_parameter() = default;
    template <class U, if_number<U> = 0>
    PARLCG_INLINE integer_parameter(U number) : value(whole(+number).template to<T>()) {}
    template <class U, if_object<U> = 0>
    PARLCG_INLINE integer_parameter(U&& object) // NOLINT: no parameter converts to `double`.
        : integer_parameter(+object) {}

    T value = 0;

private:
    template <class U>
    PARLCG_INLINE static whole_number whole(U number) {
        if constexpr (is_integer<U>) {
            return number;
        } else {
            const f64 x = static_cast<double>(number);
            const bool fits = x.is_finite() && x >= -0x1p63 && x < 0x1p64;
            const bool is_negative = fits && x < 0.0;
            const U magnitude = is_negative ? -number : number;
            const uint64_t size = fits ? static_cast<uint64_t>(magnitude) : 0;
            require_that(fits && !(static_cast<U>(size) < magnitude), "an end of the range", x,
                         "a whole number that its type holds");
            if (is_negative) return static_cast<int64_t>(0 - size);
            return size;
        }
    }
};

} // namespace parlcg::detail

// How a bad parameter is refused: by an exception on the host, and by ending the kernel on a GPU.
#pragma once

#include "detail/real.hpp"
#include "generated/constants.hpp"

#ifdef PARLCG_HAS_HOST
#include <stdexcept>
#endif

namespace parlcg {

#ifdef PARLCG_HAS_HOST
/// A parameter, seed or saved state that cannot be used. The message names the cause.
class parameter_error : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

/// A sum that has no finite value, or a tally whose values would be wrong.
class sum_error : public std::range_error {
public:
    using std::range_error::range_error;
};
#else
class parameter_error;
class sum_error;
#endif

namespace detail {

#ifdef PARLCG_ON_HOST_OR_DEVICE
inline const bool host_can_raise = (raise_if_host<parameter_error>() = raise<parameter_error>,
                                    raise_if_host<sum_error>() = raise<sum_error>, true);
#endif

template <class Error = parameter_error, class... Arguments>
[[noreturn]] PARLCG_INLINE void refuse_with(const char* format, Arguments... arguments) {
    fail<Error>(format, arguments...);
}

PARLCG_INLINE void require(bool holds, const char* otherwise) {
    if (!holds) refuse_with("%s", otherwise);
}

PARLCG_INLINE f64 require_that(bool holds, const char* name, f64 x, const char* requirement) {
    if (!holds) refuse_with("%s is %.15g, but must be %s", name, x.value(), requirement);
    return x;
}

PARLCG_INLINE f64 require_finite(const char* name, f64 x) {
    return require_that(x.is_finite(), name, x, "finite");
}

PARLCG_INLINE f64 require_not_negative(const char* name, f64 x) {
    return require_that(require_finite(name, x) >= 0.0, name, x, "0 or more");
}

PARLCG_INLINE f64 require_within(const char* name, f64 x, f64 least, f64 greatest) {
    if (x.is_nan() || x < least || x > greatest) {
        refuse_with("%s is %.15g, but must be from %g to %g", name, x.value(), least.value(),
                    greatest.value());
    }
    return x;
}

/// Positive, and far enough from 0 and infinity that no step of a method leaves the floats.
PARLCG_INLINE f64 require_moderate(const char* name, f64 x) {
    return require_within(name, x, least_parameter, greatest_parameter);
}

PARLCG_INLINE void require_range(bool has_values) {
    require(has_values, "the range is empty: its upper end must be above its lower end");
}

template <class F>
PARLCG_INLINE void require_no_overflow(real<F> greatest_value) {
    require(greatest_value.is_finite(), "some values would overflow: choose a smaller scale");
}

template <class T>
PARLCG_INLINE void require_count_fits(uint64_t greatest_count) {
    static_assert(is_integer_value<T>, "a count is an integer of 32 or 64 bits");
    require(greatest_count <= greatest_of<T>, "some counts could overflow: choose a wider type");
}

} // namespace detail
} // namespace parlcg

// Uniform floats and integers.
#pragma once

#include "../error.hpp"
#include "../uint128.hpp"

namespace parlcg::detail::distributions {

/// Floats in [low, high).
template <class F>
class uniform {
public:
    PARLCG_INLINE uniform(F low, F high) : low_(low), width_(real<F>(high) - low) {
        require_finite("the lower end", low);
        require_finite("the upper end", high);
        require_range(low_ < high);
        require_no_overflow(width_);
        greatest_ = next_down(high);
    }

    template <class Generator>
    PARLCG_INLINE F operator()(Generator& rng) const {
        const real<F> x = low_ + width_ * rng.template uniform<F>();
        return (x < greatest_ ? x : greatest_).value();
    }

private:
    PARLCG_INLINE static real<F> next_down(real<F> x) {
        return real<F>::from_bits(x > 0.0 ? x.bits() - 1 : (x.bits() | real<F>::sign_bit) + 1);
    }

    real<F> low_, width_, greatest_;
};

/// Integers in [low, high). Each scales a word of twice its width, so none is rejected.
template <class T>
class integers {
    static_assert(is_integer_value<T>, "this distribution draws integers of 32 or 64 bits");
    using word = bits_of<T>;

public:
    PARLCG_INLINE integers(T low, T high)
        : low_(static_cast<word>(low)), last_(static_cast<word>(high) - low_ - 1) {
        require_range(low < high);
    }

    /// Integers in [least, greatest], which may end at the type's greatest value.
    PARLCG_INLINE static integers inclusive(T least, T greatest) {
        require_range(least <= greatest);
        integers range(0, 1);
        range.low_ = static_cast<word>(least);
        range.last_ = static_cast<word>(greatest) - range.low_;
        return range;
    }

    template <class Generator>
    PARLCG_INLINE T operator()(Generator& rng) const {
        const auto high = rng.template next<uint64_t>();
        if constexpr (sizeof(T) == 4) {
            return static_cast<T>(low_ + multiply_high(high, uint64_t{last_} + 1));
        } else {
            const auto low = rng.template next<uint64_t>();
            return static_cast<T>(low_ + (times_count(high) + times_count(low).high).high);
        }
    }

private:
    PARLCG_INLINE uint128 times_count(uint64_t x) const { return multiply_wide(x, last_) + x; }

    word low_, last_;
};

} // namespace parlcg::detail::distributions

// One line of tests/data/functions.txt. The host and every device compile this.
#pragma once

#include <parlcg/parlcg.hpp>

namespace pinned {

enum class function : unsigned char {
    exp,
    log,
    sin,
    cos,
    pow,
    circle0,
    circle1,
    sphere0,
    sphere1,
    sphere2
};

struct call {
    function name;
    bool is_wide;
    parlcg::uint64_t x, y;

    /// The bits of the result.
    PARLCG_LONG parlcg::uint64_t result() const { return is_wide ? of<double>() : of<float>(); }

private:
    template <class F>
    PARLCG_LONG parlcg::uint64_t of() const {
        using parlcg::detail::bit_cast;
        using bits = parlcg::detail::bits_of<F>;
        return bit_cast<bits>(
            value(bit_cast<F>(static_cast<bits>(x)), bit_cast<F>(static_cast<bits>(y))));
    }

    template <class F>
    PARLCG_LONG F value(F a, F b) const {
        using parlcg::distributions::direction;
        switch (name) {
            case function::exp:
                return parlcg::math::exp(a);
            case function::log:
                return parlcg::math::log(a);
            case function::sin:
                return parlcg::math::sin(a);
            case function::cos:
                return parlcg::math::cos(a);
            case function::pow:
                return parlcg::math::pow(a, b);
            case function::circle0:
            case function::circle1:
                return direction<F, 2>().sample(y)[past(function::circle0)];
            default:
                return direction<F, 3>().sample(
                    parlcg::uint128::of_words(x, y))[past(function::sphere0)];
        }
    }

    PARLCG_INLINE int past(function first) const {
        return static_cast<int>(name) - static_cast<int>(first);
    }
};

} // namespace pinned

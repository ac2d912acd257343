// Directions that are uniform on a circle or a sphere.
#pragma once

#include "../detail/angle.hpp"

namespace parlcg {

/// `N` components, of which none is 0.
template <class F, int N>
struct unit_vector {
    F components[static_cast<unsigned>(N)];

    template <class Axis>
    PARLCG_INLINE F operator[](Axis axis) const {
        return components[axis];
    }
    PARLCG_INLINE const F* begin() const { return components; }
    PARLCG_INLINE const F* end() const { return components + N; }
};

} // namespace parlcg

namespace parlcg::detail::distributions {

/// Each word stands for the middle of its share of the range. A `float` reads their high halves.
template <class F, int N>
class direction {
    static_assert(N == 2 || N == 3, "a direction has two dimensions or three");
    using R = real<F>;

public:
    using input = conditional<N == 2, uint64_t, uint128>;

    PARLCG_INLINE unit_vector<F, N> sample(input words) const {
        const bits_of<F> turn = own_bits(uint128(words).low);
        const angle<F> around{(turn + (R::sign_bit >> 2)) >> (width<F> - 2),
                              R::from_signed(turn << 2 | 2) * (half_pi * unit())};
        if constexpr (N == 2) {
            return {{around.cosine().value(), around.sine().value()}};
        } else {
            // By Archimedes, the height is uniform: 2p - 1. The radius is then 2 √(p (1 - p)).
            const bits_of<F> word = own_bits(words.high);
            const R radius = root(share(R::nearest(word)) * share(R::nearest(~word)));
            const R height = share(R::from_signed(word ^ R::sign_bit));
            return {{(radius * around.cosine()).value(), (radius * around.sine()).value(),
                     height.value()}};
        }
    }

private:
    PARLCG_INLINE static constexpr double unit() { return sizeof(F) == 4 ? 0x1p-32 : 0x1p-64; }

    PARLCG_INLINE static bits_of<F> own_bits(uint64_t word) {
        return static_cast<bits_of<F>>(word >> (64 - width<F>));
    }
    PARLCG_INLINE static R share(R word) { return (word + 0.5) * (2 * unit()); }
};

} // namespace parlcg::detail::distributions

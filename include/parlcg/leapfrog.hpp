// Every n-th value of a stream, so that n workers can share it out in turn.
#pragma once

#include "detail/draw.hpp"
#include "generators/engine.hpp"

namespace parlcg {

/// The values that `lcg-gen --offset first --stride stride` writes. `generator::leapfrog` makes
/// one. Of native draws, it is a UniformRandomBitGenerator.
template <class Engine, class Distribution>
class leapfrog_stream {
    using input = typename Distribution::input;
    enum : bool { is_native = detail::is_same<input, detail::native> };
    /// A stream of PCG64 makes two 32-bit values of a step, the low half first, as NumPy's does.
    enum : bool { is_halved = Engine::splits_steps && sizeof(input) == 4 };

public:
    using result_type =
        decltype(detail::some<Distribution>().sample(detail::draw<input>(detail::some<Engine>())));

    PARLCG_LONG leapfrog_stream(const Engine& engine, uint128 first, uint128 stride,
                                const Distribution& distribution)
        : engine_(engine),
          hop_(jump_over(stride)),
          distribution_(distribution),
          is_at_high_half_(first.low % 2 == 1),
          is_stride_odd_(stride.low % 2 == 1) {
        detail::require(stride != 0, "the stride is 0, but must be 1 or more");
        engine_.state = jump_over(first)(engine_.state);
    }

    PARLCG_INLINE static constexpr result_type min() {
        static_assert(is_native, "only native draws make a UniformRandomBitGenerator");
        return Engine::min();
    }
    PARLCG_INLINE static constexpr result_type max() { return Engine::max(); }

    PARLCG_INLINE result_type operator()() {
        detail::require_set(is_set_);
        Engine here = engine_;
        engine_.state = hop_(engine_.state);
        if constexpr (is_halved) {
            return distribution_.sample(next_half(here.next_native()));
        } else {
            return distribution_.sample(detail::draw<input>(here));
        }
    }

private:
    using jump = decltype(Engine().one_step());

    PARLCG_INLINE jump jump_over(uint128 values) const {
        const jump one_value = detail::power(engine_.one_step(), detail::steps_of<input, Engine>());
        return detail::power(one_value, is_halved ? values >> 1 : values);
    }

    PARLCG_INLINE input next_half(uint64_t whole) {
        const auto half = static_cast<uint32_t>(is_at_high_half_ ? whole >> 32 : whole);
        if (is_stride_odd_ && is_at_high_half_) engine_.step();
        is_at_high_half_ = is_at_high_half_ != is_stride_odd_;
        if constexpr (detail::is_float<input>) {
            return detail::unit<float>(half);
        } else {
            return static_cast<input>(half);
        }
    }

    Engine engine_;
    jump hop_;
    Distribution distribution_;
    bool is_at_high_half_, is_stride_odd_, is_set_ = true;
};

} // namespace parlcg

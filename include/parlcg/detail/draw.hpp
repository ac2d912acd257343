// An engine's draw of each type, and the steps that it takes.
#pragma once

#include "../uint128.hpp"

namespace parlcg::detail {

/// Stands for the type of a native draw, which is not read as other draws of that type are.
struct native {};

template <class T, class Engine>
PARLCG_INLINE auto draw(Engine& engine) {
    if constexpr (is_same<T, native>) {
        return engine.next_native();
    } else if constexpr (is_same<T, float>) {
        return engine.next_f32();
    } else if constexpr (is_same<T, double>) {
        return engine.next_f64();
    } else if constexpr (is_same<T, uint128>) {
        const uint64_t high = engine.next_u64();
        return uint128::of_words(high, engine.next_u64());
    } else if constexpr (sizeof(T) == 4) {
        static_assert(is_integer_value<T>, "a draw is a float or an integer of 32 or 64 bits");
        return static_cast<T>(engine.next_u32());
    } else {
        static_assert(is_integer_value<T>, "a draw is a float or an integer of 32 or 64 bits");
        return static_cast<T>(engine.next_u64());
    }
}

template <class T, class Engine>
PARLCG_INLINE constexpr uint64_t steps_of() {
    if (is_one_of<T, native, float>) return 1;
    if (is_same<T, double>) return Engine::f64_steps;
    if (sizeof(T) == 4) return Engine::u32_steps;
    return Engine::u64_steps * (sizeof(T) / 8);
}

/// The generator's native draws, as a distribution.
struct natives {
    using input = native;

    template <class T>
    PARLCG_INLINE T sample(T value) const {
        return value;
    }
};

} // namespace parlcg::detail

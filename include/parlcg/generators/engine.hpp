// What the engines share. An engine is the part of a generator that differs from the next one's:
//
//   state, step(), one_step()   where it is, a step, and that step as a jump
//   next_native(), next_u32(), next_u64(), next_f32(), next_f64()   its draws
//   seed(number), set_numbers(numbers), numbers()   its seeding, and its state as a user sees it
//   flaw_of(numbers)   why they are no state, or null
//   period_bound()   which its substreams must fit
#pragma once

#include "../detail/jump.hpp"
#include "../detail/whole_number.hpp"

namespace parlcg {

/// The numbers of a generator's state, as `lcg-gen --state` takes them.
template <int count>
struct state_numbers {
    uint128 values[static_cast<unsigned>(count)];
};

namespace detail {

/// Where a generator came from.
enum class origin : unsigned char { zeroed_memory, seed, substream };

PARLCG_INLINE void require_set(bool is_set) {
    require(is_set, "the key or generator was never set");
}

struct engine_defaults {
    // The steps that a draw takes. A native draw and a `float` always take one.
    enum : int {
        u32_steps = 1,
        u64_steps = 1,
        f64_steps = 1,
    };
    /// Whether a stream makes two 32-bit draws of each step.
    enum : bool { splits_steps = false };
    /// Whether a saved generator must give its parameters, as its name does not.
    enum : bool { is_custom = false };
};

/// A float in [0, 1) from the top bits of `word`.
template <class F>
PARLCG_INLINE F unit(bits_of<F> word) {
    constexpr int digits = fraction_bits<F> + 1;
    const real<F> top = real<F>::from_signed(word >> (width<F> - digits));
    return (top * real<F>::power_of_two(-digits)).value();
}

PARLCG_INLINE uint32_t high_half(uint64_t word) { return static_cast<uint32_t>(word >> 32); }

PARLCG_INLINE const char* flaw_of_number(uint128 number, uint128 largest) {
    return number <= largest ? nullptr : "a number of the state is too large for this generator";
}

} // namespace detail
} // namespace parlcg

// The engine of an LCG whose modulus is a power of two.
#pragma once

#include "engine.hpp"

namespace parlcg::detail {

/// A native draw is the bits of the state from `high_bit` down to `low_bit`.
template <class Parameters, int high_bit = bit_width(Parameters::largest_state()) - 1,
          int low_bit = 0>
struct binary_engine : Parameters, engine_defaults {
    enum : int {
        state_bits = bit_width(Parameters::largest_state()),
        highest_native_bit = high_bit,
        lowest_native_bit = low_bit,
        native_bits = high_bit - low_bit + 1,
    };
    static_assert(0 <= low_bit && low_bit <= high_bit && high_bit < state_bits,
                  "the output bits must lie within the state, the highest first");

    using word = conditional<(state_bits > 64), uint128, uint64_t>;
    using result_type = conditional<(native_bits > 64), uint128,
                                    conditional<(native_bits > 32), uint64_t, uint32_t>>;

    // A state narrower than a draw is one digit of it.
    enum : int {
        digit_bits = state_bits < 32 ? state_bits : 32,
        u32_steps = (32 + digit_bits - 1) / digit_bits,
        u64_steps = state_bits >= 64 ? 1 : (64 + digit_bits - 1) / digit_bits,
    };

    /// In the top bits of the word.
    word state;

    PARLCG_INLINE static constexpr result_type min() {
        return Parameters::increment() == 0 && native_bits == state_bits ? 1 : 0;
    }
    PARLCG_INLINE static constexpr result_type max() {
        return truncate<result_type>(ones(native_bits));
    }

    PARLCG_INLINE void set(uint128 residue) { state = aligned(residue); }
    PARLCG_INLINE static const char* flaw_of(const state_numbers<1>& numbers) {
        return flaw_of_number(numbers.values[0], Parameters::largest_state());
    }
    PARLCG_INLINE void set_numbers(const state_numbers<1>& numbers) { set(numbers.values[0]); }
    PARLCG_INLINE state_numbers<1> numbers() const { return {{state >> spare_bits}}; }

    PARLCG_INLINE affine<wrapping<word>> one_step() const {
        return {truncate<word>(Parameters::multiplier()), aligned(Parameters::increment())};
    }
    PARLCG_INLINE void step() { state = one_step()(state); }
    PARLCG_INLINE step_count period_bound() const { return cycle_length(one_step(), state); }

    PARLCG_INLINE result_type next_native() {
        step();
        return truncate<result_type>((state >> (spare_bits + low_bit)) & ones(native_bits));
    }
    PARLCG_INLINE uint32_t next_u32() { return high_half(next_digits<u32_steps>()); }
    PARLCG_INLINE uint64_t next_u64() { return next_digits<u64_steps>(); }
    PARLCG_INLINE float next_f32() { return unit<float>(high_half(next_top())); }
    PARLCG_INLINE double next_f64() { return unit<double>(next_top()); }

    /// The top 64 bits of the next state.
    PARLCG_INLINE uint64_t next_top() {
        step();
        return truncate<uint64_t>(state >> (width<word> - 64));
    }

private:
    enum : int { spare_bits = width<word> - state_bits };

    PARLCG_INLINE static word aligned(uint128 residue) {
        return truncate<word>(residue) << spare_bits;
    }

    template <int count>
    PARLCG_INLINE uint64_t next_digits() {
        constexpr uint64_t mask = ~uint64_t{0} << (count == 1 ? 0 : 64 - digit_bits);
        uint64_t digits = 0;
        for (int place = 0; place < count; ++place) {
            digits |= (next_top() & mask) >> (place * digit_bits);
        }
        return digits;
    }
};

} // namespace parlcg::detail

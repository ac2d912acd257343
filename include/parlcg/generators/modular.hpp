// The engine of an LCG whose modulus is not a power of two.
#pragma once

#include "../detail/modulo.hpp"
#include "engine.hpp"

namespace parlcg::detail {

/// How many digits in base m fill `bits` bits, and the worth of all but the last.
struct digit_span {
    int count = 1;
    uint64_t scale = 1;

    PARLCG_INLINE constexpr digit_span(int bits, uint64_t m) {
        for (; scale <= ones(bits).low / m; ++count) scale *= m;
    }
};

template <class Parameters>
struct modular_engine : Parameters, engine_defaults {
    enum : uint64_t { m = Parameters::largest_state().low + 1 };
    enum : int {
        highest_native_bit = bit_width(m) - 1,
        lowest_native_bit = 0,
        u32_steps = digit_span(32, m).count,
        u64_steps = digit_span(64, m).count,
    };

    using result_type = conditional<(highest_native_bit >= 32), uint64_t, uint32_t>;

    uint64_t state;

    PARLCG_INLINE static constexpr result_type min() {
        return Parameters::increment() == 0 ? 1 : 0;
    }
    PARLCG_INLINE static constexpr result_type max() { return m - 1; }

    /// As `std::linear_congruential_engine` seeds.
    PARLCG_INLINE void seed(whole_number number) {
        const uint128 bits = Parameters::seed_bits_of(number);
        state = modulo<m>::divide(uint128::of_words(bits.high % m, bits.low)).remainder;
        if (state == 0) state = min();
    }
    PARLCG_INLINE static const char* flaw_of(const state_numbers<1>& numbers) {
        return flaw_of_number(numbers.values[0], m - 1);
    }
    PARLCG_INLINE void set_numbers(const state_numbers<1>& numbers) {
        state = numbers.values[0].low;
    }
    PARLCG_INLINE state_numbers<1> numbers() const { return {{state}}; }

    PARLCG_INLINE affine<modulo<m>> one_step() const {
        return {Parameters::multiplier().low, Parameters::increment().low};
    }
    PARLCG_INLINE void step() { state = one_step()(state); }
    PARLCG_INLINE step_count period_bound() const { return {0, m - min()}; }

    PARLCG_INLINE result_type next_native() {
        step();
        return static_cast<result_type>(state);
    }
    PARLCG_INLINE uint32_t next_u32() { return high_half(next_digits<32>()); }
    PARLCG_INLINE uint64_t next_u64() { return next_digits<64>(); }
    PARLCG_INLINE float next_f32() { return unit<float>(high_half(next_fraction())); }
    PARLCG_INLINE double next_f64() {
        // Past 2^53, the nearest double to a quotient may be 1.
        if constexpr (m > uint64_t{1} << 53) {
            return unit<double>(next_fraction());
        } else {
            return (f64::nearest(next_native()) / static_cast<double>(m)).value();
        }
    }

private:
    PARLCG_INLINE uint64_t next_fraction() { return modulo<m>::fraction(next_native()); }

    /// The first 64 binary places of x₁/m + x₂/m² + …, with enough terms to fill `bits` of them.
    template <int bits>
    PARLCG_INLINE uint64_t next_digits() {
        constexpr digit_span span(bits, m);
        uint64_t leading = 0;
        for (int place = 1; place < span.count; ++place) leading = leading * m + next_native();
        return modulo<span.scale>::divide(uint128::of_words(leading, next_fraction())).quotient;
    }
};

} // namespace parlcg::detail

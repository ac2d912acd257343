// An LCG with the user's own parameters.
#pragma once

#include "../generated/parameters.hpp"
#include "../generator.hpp"
#include "binary.hpp"
#include "modular.hpp"

namespace parlcg {
namespace detail {

template <uint64_t high, uint64_t low>
struct wide_constant {
    PARLCG_INLINE static constexpr uint128 value() { return uint128::of_words(high, low); }
};

template <class Multiplier, class Increment, class LargestState>
struct custom_parameters : lcg_parameters {
    static_assert(LargestState::value() != 0, "the modulus must be at least 2");
    static_assert(Multiplier::value() <= LargestState::value() &&
                      Increment::value() <= LargestState::value(),
                  "the multiplier and the increment must be below the modulus");

    PARLCG_INLINE static constexpr uint128 multiplier() { return Multiplier::value(); }
    PARLCG_INLINE static constexpr uint128 increment() { return Increment::value(); }
    PARLCG_INLINE static constexpr uint128 largest_state() { return LargestState::value(); }
};

template <class Parameters, int high_bit, int low_bit>
struct custom_binary_engine : binary_engine<Parameters, high_bit, low_bit> {
    enum : bool { is_custom = true };

    /// As `std::linear_congruential_engine` seeds.
    PARLCG_INLINE void seed(whole_number number) {
        this->set(Parameters::seed_bits_of(number));
        if (this->state == 0 && Parameters::increment() == 0) this->set(1);
    }
};

template <class Parameters, int high_bit, int low_bit>
struct custom_modular_engine : modular_engine<Parameters> {
    static_assert(high_bit == modular_engine<Parameters>::highest_native_bit && low_bit == 0,
                  "output bits can be chosen only if the modulus is a power of two");
    enum : bool { is_custom = true };
};

template <class Parameters, int high_bit, int low_bit>
using custom_engine =
    conditional<(Parameters::largest_state() & (Parameters::largest_state() + 1)) == 0,
                custom_binary_engine<Parameters, high_bit, low_bit>,
                custom_modular_engine<Parameters, high_bit, low_bit>>;

} // namespace detail

/// x → (a·x + c) mod m. As for `std::linear_congruential_engine`, an `m` of 0 means 2^64.
/// If `m` is a power of two, a native draw may be the bits from `high_bit` down to `low_bit`.
template <uint64_t a, uint64_t c, uint64_t m, int high_bit = detail::bit_width(m - 1) - 1,
          int low_bit = 0>
using lcg = generator<detail::custom_engine<
    detail::custom_parameters<detail::wide_constant<0, a>, detail::wide_constant<0, c>,
                              detail::wide_constant<0, m - 1>>,
    high_bit, low_bit>>;

/// The same modulo 2^`bits`, up to 2^128, with `a` and `c` as their high and low words.
/// A native draw of more than 64 bits is a `uint128`, which the standard library does not take.
template <uint64_t a_high, uint64_t a_low, uint64_t c_high, uint64_t c_low, int bits,
          int high_bit = bits - 1, int low_bit = 0>
using wide_lcg = generator<detail::custom_engine<
    detail::custom_parameters<
        detail::wide_constant<a_high, a_low>, detail::wide_constant<c_high, c_low>,
        detail::wide_constant<detail::ones(bits).high, detail::ones(bits).low>>,
    high_bit, low_bit>>;

} // namespace parlcg

// The generators of C, C++ and Java, each seeded and read as its original is.
#pragma once

#include "../generated/parameters.hpp"
#include "../generator.hpp"
#include "binary.hpp"
#include "modular.hpp"

namespace parlcg {
namespace detail {

struct rand48_engine : binary_engine<rand48_parameters, 47, 17> {
    PARLCG_INLINE void seed(whole_number number) { set(seed_bits_of(number) << 16 | 0x330E); }
};

struct musl_engine : binary_engine<musl_parameters, 63, 33> {
    PARLCG_INLINE void seed(whole_number number) {
        set(truncate<uint32_t>(seed_bits_of(number) - 1));
    }
};

struct msvc_engine : binary_engine<msvc_parameters, 30, 16> {
    enum : int { f64_steps = u64_steps };

    PARLCG_INLINE void seed(whole_number number) { set(seed_bits_of(number)); }
    PARLCG_INLINE double next_f64() { return unit<double>(next_u64()); }
};

struct java_engine : binary_engine<java_parameters, 47, 16> {
    enum : int { f64_steps = 2 };

    PARLCG_INLINE void seed(whole_number number) {
        set(seed_bits_of(number).low ^ multiplier().low);
    }

    /// `nextLong`, which adds its low half with the sign.
    PARLCG_INLINE uint64_t next_u64() {
        const uint64_t high = next_u32();
        return (high << 32) + static_cast<uint64_t>(int64_t{static_cast<int32_t>(next_u32())});
    }

    /// `nextDouble`: 26 bits, and then 27.
    PARLCG_INLINE double next_f64() {
        const uint64_t high = next_top() >> 38 << 38;
        return unit<double>(high | next_top() >> 26);
    }
};

} // namespace detail

/// POSIX `srand48`, `lrand48` and `drand48`.
using rand48 = generator<detail::rand48_engine>;
/// musl's `srand` and `rand`.
using musl = generator<detail::musl_engine>;
/// Microsoft C's `srand` and `rand`.
using msvc = generator<detail::msvc_engine>;
/// `java.util.Random`. A native draw is the bits of `nextInt`.
using java = generator<detail::java_engine>;
/// `std::minstd_rand`.
using minstd = generator<detail::modular_engine<detail::minstd_parameters>>;
/// `std::minstd_rand0`.
using minstd0 = generator<detail::modular_engine<detail::minstd0_parameters>>;

} // namespace parlcg

// The generators of MCNP, OpenMC and the NAS benchmarks, each seeded and read as its original is.
#pragma once

#include "../generated/parameters.hpp"
#include "../generator.hpp"
#include "binary.hpp"

namespace parlcg {
namespace detail {

struct npb_engine : binary_engine<npb_parameters> {
    PARLCG_INLINE void seed(whole_number number) { set(seed_bits_of(number)); }
};

template <class Parameters>
struct mcnp_engine : binary_engine<Parameters> {
    PARLCG_INLINE void seed(whole_number number) {
        const uint128 bits = Parameters::seed_bits_of(number);
        const bool is_positive = bits != 0 && bits.high == 0;
        this->set(is_positive ? bits : Parameters::default_seed());
    }

    /// Never 0, so that its logarithm is safe.
    PARLCG_INLINE double next_f64() {
        constexpr uint64_t least = uint64_t{1} << 11;
        const uint64_t top = this->next_top();
        return unit<double>(top < least ? least : top);
    }
};

/// PCG's RXS-M-XS output.
struct openmc_engine : binary_engine<openmc_parameters> {
    PARLCG_INLINE void seed(whole_number number) { set(seed_bits_of(number)); }

    PARLCG_INLINE uint64_t next_native() {
        const uint64_t x = next_top();
        const uint64_t mixed = (x ^ x >> (5 + (x >> 59))) * 12'605'985'483'714'917'081U;
        return mixed ^ mixed >> 43;
    }
    PARLCG_INLINE uint32_t next_u32() { return high_half(next_native()); }
    PARLCG_INLINE uint64_t next_u64() { return next_native(); }
    PARLCG_INLINE float next_f32() { return unit<float>(next_u32()); }
    /// Rounded as `prn` rounds, so it can be 1.
    PARLCG_INLINE double next_f64() { return (f64::nearest(next_native()) * 0x1p-64).value(); }
};

} // namespace detail

/// `randlc` of the NAS Parallel Benchmarks.
using npb = generator<detail::npb_engine>;
/// MCNP's generator 3.
using mcnp = generator<detail::mcnp_engine<detail::mcnp_parameters>>;
/// MCNP's generator 1.
using mcnp48 = generator<detail::mcnp_engine<detail::mcnp48_parameters>>;
/// OpenMC's `prn`.
using openmc = generator<detail::openmc_engine>;

} // namespace parlcg

// O'Neill's PCG generators: an LCG with an increment of its own, whose state is scrambled on
// output.
#pragma once

#include "../detail/seed_sequence.hpp"
#include "../generated/parameters.hpp"
#include "../generator.hpp"
#include "engine.hpp"

namespace parlcg {
namespace detail {

template <class Word>
PARLCG_INLINE Word rotate_right(Word x, uint64_t places) {
    return x >> places | x << (-places & (width<Word> - 1));
}

template <class Parameters, class Word, class Result>
struct pcg_engine : Parameters, engine_defaults {
    using result_type = Result;

    Word state, increment;

    PARLCG_INLINE static constexpr Result min() { return 0; }
    PARLCG_INLINE static constexpr Result max() { return ~Result{0}; }

    /// The reference seeding.
    PARLCG_INLINE void seed_stream(whole_number number, whole_number stream) {
        const uint128 selector = stream.to_u128("the stream");
        require(selector <= Parameters::largest_state(), "the stream must be below 2^64");
        increment = truncate<Word>(selector << 1 | 1);
        state = truncate<Word>(Parameters::seed_bits_of(number)) + increment;
        step();
    }

    PARLCG_INLINE static const char* flaw_of(const state_numbers<2>& numbers) {
        if (numbers.values[1].low % 2 == 0) return "a PCG increment must be odd";
        return flaw_of_number(numbers.values[0] | numbers.values[1], Parameters::largest_state());
    }
    PARLCG_INLINE void set_numbers(const state_numbers<2>& numbers) {
        state = truncate<Word>(numbers.values[0]);
        increment = truncate<Word>(numbers.values[1]);
    }
    PARLCG_INLINE state_numbers<2> numbers() const { return {{state, increment}}; }

    PARLCG_INLINE affine<wrapping<Word>> one_step() const {
        return {truncate<Word>(Parameters::multiplier()), increment};
    }
    PARLCG_INLINE void step() { state = one_step()(state); }
    PARLCG_INLINE step_count period_bound() const { return cycle_length(one_step(), state); }
};

struct pcg32_engine : pcg_engine<pcg32_parameters, uint64_t, uint32_t> {
    enum : int { u64_steps = 2, f64_steps = 2 };

    PARLCG_INLINE void seed(whole_number number) { seed_stream(number, pcg32_default_stream); }

    PARLCG_INLINE uint32_t next_native() {
        const uint64_t x = state;
        step();
        return rotate_right(static_cast<uint32_t>((x ^ x >> 18) >> 27), x >> 59);
    }
    PARLCG_INLINE uint32_t next_u32() { return next_native(); }
    PARLCG_INLINE uint64_t next_u64() {
        const uint64_t low = next_native();
        return uint64_t{next_native()} << 32 | low;
    }
    PARLCG_INLINE float next_f32() { return unit<float>(next_u32()); }
    PARLCG_INLINE double next_f64() { return unit<double>(next_u64()); }
};

/// NumPy's two generators, which differ in multiplier and output.
template <class Parameters>
struct pcg64_engine : pcg_engine<Parameters, uint128, uint64_t> {
    enum : bool { splits_steps = true };

    PARLCG_INLINE void seed(whole_number number) {
        seed_from(seed_sequence::of(Parameters::seed_bits_of(number)));
    }

    /// NumPy seeds both with the multiplier of PCG64.
    PARLCG_INLINE void seed_from(const seed_sequence& sequence) {
        const seed_sequence::pcg_seed start = sequence.generate();
        this->increment = start.stream << 1 | 1;
        this->state =
            (start.state + this->increment) * pcg64_parameters::multiplier() + this->increment;
    }

    PARLCG_INLINE uint64_t next_native() {
        [[maybe_unused]] const uint128 before = this->state;
        this->step();
        if constexpr (is_same<Parameters, pcg64dxsm_parameters>) {
            const uint64_t mixed = (before.high ^ before.high >> 32) * Parameters::multiplier().low;
            return (mixed ^ mixed >> 48) * (before.low | 1);
        } else {
            return rotate_right(this->state.high ^ this->state.low, this->state.high >> 58);
        }
    }
    PARLCG_INLINE uint32_t next_u32() { return static_cast<uint32_t>(next_native()); }
    PARLCG_INLINE uint64_t next_u64() { return next_native(); }
    PARLCG_INLINE float next_f32() { return unit<float>(next_u32()); }
    PARLCG_INLINE double next_f64() { return unit<double>(next_u64()); }
};

using pcg64dxsm_engine = pcg64_engine<pcg64dxsm_parameters>;

} // namespace detail

/// NumPy's `PCG64DXSM`, and the generator to choose.
using pcg64dxsm = generator<detail::pcg64dxsm_engine>;
/// NumPy's `PCG64`, which `default_rng` uses.
using pcg64 = generator<detail::pcg64_engine<detail::pcg64_parameters>>;
/// `pcg32` of pcg-cpp.
using pcg32 = generator<detail::pcg32_engine>;

} // namespace parlcg

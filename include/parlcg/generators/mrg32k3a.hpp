// L'Ecuyer's MRG32k3a: the difference of two recurrences of order three.
#pragma once

#include "../generated/parameters.hpp"
#include "../generator.hpp"
#include "engine.hpp"

namespace parlcg {
namespace detail {

/// Three terms of a recurrence, the oldest first.
struct triple {
    uint32_t terms[3];
};

template <class Component>
struct mrg_matrix {
    enum : uint64_t { m = Component::modulus };
    triple rows[3];

    PARLCG_INLINE static mrg_matrix identity() { return {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}}; }
    PARLCG_INLINE static mrg_matrix one_step() {
        return {{{{0, 1, 0}},
                 {{0, 0, 1}},
                 {{Component::oldest, Component::middle, Component::newest}}}};
    }

    PARLCG_INLINE triple operator()(const triple& x) const {
        return {{dot(rows[0], x), dot(rows[1], x), dot(rows[2], x)}};
    }

    PARLCG_LONG mrg_matrix then(const mrg_matrix& next) const {
        mrg_matrix columns{};
        for (int row = 0; row < 3; ++row) {
            for (int column = 0; column < 3; ++column) {
                columns.rows[column].terms[row] = rows[row].terms[column];
            }
        }
        return {{columns(next.rows[0]), columns(next.rows[1]), columns(next.rows[2])}};
    }

    PARLCG_INLINE static triple step(const triple& x) {
        return {{x.terms[1], x.terms[2], dot(one_step().rows[2], x)}};
    }

    PARLCG_INLINE static const char* flaw_of(const uint128* numbers) {
        for (int place = 0; place < 3; ++place) {
            if (const char* flaw = flaw_of_number(numbers[place], m - 1)) return flaw;
        }
        if ((numbers[0] | numbers[1] | numbers[2]) != 0) return nullptr;
        return "neither the first nor the last three numbers of the state may be all zero";
    }

private:
    PARLCG_INLINE static uint32_t dot(const triple& a, const triple& b) {
        uint64_t sum = 0;
        for (int place = 0; place < 3; ++place) {
            // 2^32 is a small number modulo m, so the high half folds into the low.
            const uint64_t product = uint64_t{a.terms[place]} * b.terms[place];
            sum += (product >> 32) * (0x1'0000'0000 - m) + (product & 0xFFFF'FFFF);
        }
        return static_cast<uint32_t>(sum % m);
    }
};

struct mrg_state {
    triple p, q;
};

struct mrg_jump {
    using first = mrg_matrix<mrg_first_component>;
    using second = mrg_matrix<mrg_second_component>;
    first p;
    second q;

    PARLCG_INLINE static mrg_jump identity() { return {first::identity(), second::identity()}; }
    PARLCG_INLINE mrg_state operator()(const mrg_state& x) const { return {p(x.p), q(x.q)}; }
    PARLCG_INLINE mrg_jump then(const mrg_jump& next) const {
        return {p.then(next.p), q.then(next.q)};
    }
};

struct mrg32k3a_engine : mrg32k3a_parameters, engine_defaults {
    using first = mrg_jump::first;
    using second = mrg_jump::second;
    using result_type = uint32_t;
    enum : int { u64_steps = 2 };

    mrg_state state;

    PARLCG_INLINE static constexpr result_type min() { return 1; }
    PARLCG_INLINE static constexpr result_type max() { return first::m; }

    /// As R's `set.seed`.
    PARLCG_LONG void seed(whole_number number) {
        auto scrambled = truncate<uint32_t>(seed_bits_of(number));
        const auto scramble = [&]() PARLCG_LAMBDA { scrambled = 69'069 * scrambled + 1; };
        const auto term = [&]() PARLCG_LAMBDA {
            scramble();
            while (scrambled >= second::m) scramble();
            return scrambled;
        };
        for (int round = 0; round < 50; ++round) scramble();
        for (uint32_t& each : state.p.terms) each = term();
        for (uint32_t& each : state.q.terms) each = term();
    }

    PARLCG_INLINE static const char* flaw_of(const state_numbers<6>& numbers) {
        const char* flaw = first::flaw_of(&numbers.values[0]);
        return flaw != nullptr ? flaw : second::flaw_of(&numbers.values[3]);
    }
    PARLCG_INLINE void set_numbers(const state_numbers<6>& numbers) {
        for (int place = 0; place < 3; ++place) {
            state.p.terms[place] = truncate<uint32_t>(numbers.values[place]);
            state.q.terms[place] = truncate<uint32_t>(numbers.values[3 + place]);
        }
    }
    PARLCG_INLINE state_numbers<6> numbers() const {
        const uint32_t* p = state.p.terms;
        const uint32_t* q = state.q.terms;
        return {{p[0], p[1], p[2], q[0], q[1], q[2]}};
    }

    PARLCG_INLINE static mrg_jump one_step() { return {first::one_step(), second::one_step()}; }
    PARLCG_INLINE void step() { state = {first::step(state.p), second::step(state.q)}; }
    PARLCG_INLINE static step_count period_bound() { return mrg_period(); }

    PARLCG_INLINE uint32_t next_native() {
        step();
        const uint32_t p = state.p.terms[2];
        const uint32_t q = state.q.terms[2];
        return p > q ? p - q : p - q + max();
    }
    PARLCG_INLINE uint32_t next_u32() {
        return static_cast<uint32_t>((uint64_t{next_native()} << 32) / (first::m + 1));
    }
    PARLCG_INLINE uint64_t next_u64() {
        const uint64_t high = next_u32();
        return high << 32 | next_u32();
    }
    PARLCG_INLINE float next_f32() { return unit<float>(next_u32()); }
    /// R's `runif`.
    PARLCG_INLINE double next_f64() {
        constexpr double reciprocal = 1.0 / static_cast<double>(first::m + 1);
        return (f64::nearest(next_native()) * reciprocal).value();
    }
};

} // namespace detail

/// R's "L'Ecuyer-CMRG".
using mrg32k3a = generator<detail::mrg32k3a_engine>;

} // namespace parlcg

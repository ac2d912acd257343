// What every generator can do.
#pragma once

#include "distributions.hpp"
#include "leapfrog.hpp"

namespace parlcg {

/// A UniformRandomBitGenerator that can jump. It is plain data: copy it to a GPU or into a file.
///
/// A draw of floats names its type, as in `normal<double>()`, because the type decides the value.
/// A bad parameter throws `parameter_error` on the host, and ends the kernel on a GPU.
template <class Engine>
class generator {
    using whole = detail::whole_number;
    template <class F>
    using number = detail::named<detail::float_parameter<F>>;
    template <class T>
    using integer = detail::named<detail::integer_parameter<T>>;

public:
    using engine_type = Engine;
    using result_type = typename Engine::result_type;
    using state_type = decltype(Engine().numbers());

    /// With the original's default seed.
    PARLCG_LONG generator() : generator(Engine::default_seed()) {}
    /// Seeded as the original is.
    PARLCG_LONG explicit generator(whole seed) { engine_.seed(seed); }
    /// For PCG alone: its reference seeding.
    PARLCG_LONG generator(whole seed, whole stream) { engine_.seed_stream(seed, stream); }
    PARLCG_INLINE explicit generator(const Engine& engine,
                                     detail::origin from = detail::origin::seed)
        : engine_(engine), origin_(from) {}

    PARLCG_LONG static generator at_state(const state_type& state) {
        if (const char* flaw = Engine::flaw_of(state)) detail::refuse_with("%s", flaw);
        Engine engine{};
        engine.set_numbers(state);
        return generator(engine);
    }
    PARLCG_INLINE state_type state() const {
        require_set();
        return engine_.numbers();
    }

    PARLCG_LONG friend bool operator==(const generator& a, const generator& b) {
        const state_type own = a.state();
        const state_type others = b.state();
        const uint128* other = others.values;
        for (const uint128 word : own.values) {
            if (word != *other++) return false;
        }
        return true;
    }
    PARLCG_LONG friend bool operator!=(const generator& a, const generator& b) { return !(a == b); }

    // Moving along the sequence, in time that grows with the logarithm of the distance.

    /// Skips `steps` native draws.
    PARLCG_LONG void discard(whole steps) {
        require_set();
        leap(engine_.one_step(), steps.to_u128("the number of steps"));
    }

    /// The start of a substream, as the original defines them. Substreams do not nest.
    [[nodiscard]] PARLCG_LONG generator substream(whole index) const {
        static_assert(Engine::substream_length() != 0,
                      "this generator defines no substreams of its own: give a length");
        require_unnested();
        return start_of_run(index.to_u64("the substream"), Engine::substream_length());
    }

    /// The start of a substream of `length` steps. It must end within the period.
    [[nodiscard]] PARLCG_LONG generator substream(whole index, whole length) const {
        require_unnested();
        const uint64_t run = index.to_u64("the substream");
        const uint128 steps = length.to_u128("the substream length");
        detail::require(steps != 0, "the substream length is 0, but must be 1 or more");
        detail::require(detail::step_count::through_run(run, steps) <= engine_.period_bound(),
                        "the substream lies past the period: choose a lower one, a shorter length "
                        "or a longer period");
        return start_of_run(run, steps);
    }

    /// Values `first`, `first + stride`, … of the stream that starts here: native draws, or those
    /// of `distribution`.
    template <class Distribution = detail::natives>
    [[nodiscard]] PARLCG_LONG leapfrog_stream<Engine, Distribution> leapfrog(
        whole first, whole stride, const Distribution& distribution = {}) const {
        require_set();
        return {engine_, first.to_u128("the first index"), stride.to_u128("the stride"),
                distribution};
    }

    // Draws.

    PARLCG_INLINE static constexpr result_type min() { return Engine::min(); }
    PARLCG_INLINE static constexpr result_type max() { return Engine::max(); }
    /// A native draw: what the original's main function returns.
    PARLCG_INLINE result_type operator()() { return draw(detail::natives{}); }

    /// The next value of one of `parlcg::distributions`.
    template <class Distribution>
    PARLCG_INLINE auto draw(const Distribution& distribution) {
        require_set();
        return distribution.sample(detail::draw<typename Distribution::input>(engine_));
    }

    /// Any integer of 32 or 64 bits.
    template <class T>
    PARLCG_INLINE T bits() {
        static_assert(detail::is_integer_value<T>, "for floats, call uniform");
        return draw(distributions::raw<T>{});
    }
    /// In [low, high).
    template <class T>
    PARLCG_INLINE T integers(integer<T> low, integer<T> high) {
        return draw(distributions::integers<T>(low, high));
    }

    /// In [0, 1), as the original makes them.
    template <class F>
    PARLCG_INLINE F uniform() {
        static_assert(detail::is_float<F>, "for integers, call bits or integers");
        return draw(distributions::raw<F>{});
    }
    /// In [low, high).
    template <class F>
    PARLCG_INLINE F uniform(number<F> low, number<F> high) {
        return draw(distributions::uniform<F>(low, high));
    }

    template <class F>
    PARLCG_INLINE F normal() {
        return draw(distributions::standard_normal<F>{});
    }
    template <class F>
    PARLCG_INLINE F normal(number<F> mean, number<F> sd) {
        return draw(distributions::normal<F>(mean, sd));
    }
    /// In [low, high]. A bound may be infinite.
    template <class F>
    PARLCG_INLINE F truncated_normal(number<F> low, number<F> high, number<F> mean = 0,
                                     number<F> sd = 1) {
        return draw(distributions::truncated_normal<F>(low, high, mean, sd));
    }
    /// `mean` and `sigma` are those of the logarithm.
    template <class F>
    PARLCG_INLINE F lognormal(number<F> mean = 0, number<F> sigma = 1) {
        return draw(distributions::lognormal<F>(mean, sigma));
    }

    /// With mean 1.
    template <class F>
    PARLCG_INLINE F exponential() {
        return draw(distributions::standard_exponential<F>{});
    }
    /// With mean `scale`, where `std::exponential_distribution` takes its inverse.
    template <class F>
    PARLCG_INLINE F exponential(number<F> scale) {
        return draw(distributions::exponential<F>(scale));
    }
    template <class F>
    PARLCG_INLINE F weibull(number<F> shape) {
        return draw(distributions::weibull<F>(shape));
    }

    template <class F>
    PARLCG_INLINE F gamma(number<F> shape, number<F> scale = 1) {
        return draw(distributions::gamma<F>(shape, scale));
    }
    template <class F>
    PARLCG_INLINE F beta(number<F> a, number<F> b) {
        return draw(distributions::beta<F>(a, b));
    }
    template <class F>
    PARLCG_INLINE F chisquare(number<F> df) {
        return draw(distributions::chisquare<F>(df));
    }
    template <class F>
    PARLCG_INLINE F standard_t(number<F> df) {
        return draw(distributions::standard_t<F>(df));
    }

    /// A unit vector that is uniform on the circle if `N` is 2, or on the sphere if it is 3.
    template <class F, int N>
    PARLCG_INLINE unit_vector<F, N> direction() {
        return draw(distributions::direction<F, N>{});
    }

    template <class T = bool>
    PARLCG_INLINE T bernoulli(double p) {
        return draw(distributions::bernoulli<T>(p));
    }
    template <class T = int64_t>
    PARLCG_INLINE T binomial(whole n, double p) {
        return draw(distributions::binomial<T>(n, p));
    }
    template <class T = int64_t>
    PARLCG_INLINE T poisson(double mean) {
        return draw(distributions::poisson<T>(mean));
    }
    /// The trials up to the first success, from 1. `std::geometric_distribution` counts from 0.
    template <class T = int64_t>
    PARLCG_INLINE T geometric(double p) {
        return draw(distributions::geometric<T>(p));
    }
    /// The position of one of `count` weights, chosen in proportion to its size.
    template <class T = int64_t, class F>
    PARLCG_INLINE T categorical(const F* weights, detail::whole_number count) {
        return draw(distributions::categorical<T, F>(weights, count));
    }

private:
    PARLCG_INLINE void require_set() const {
        detail::require_set(origin_ != detail::origin::zeroed_memory);
    }

    PARLCG_INLINE void require_unnested() const {
        require_set();
        detail::require(origin_ != detail::origin::substream,
                        "substreams do not nest, and a key's items are its substreams: substream 2 "
                        "of 1 would be substream 1 of 2. Use a key's children, or jump by discard");
    }

    template <class Jump>
    PARLCG_LONG void leap(Jump jump, uint128 times) {
        auto state = engine_.state;
        for (; times != 0; times = times >> 1) {
            if (times.low % 2 == 1) state = jump(state);
            jump = jump.then(jump);
        }
        engine_.state = state;
    }

    PARLCG_INLINE generator start_of_run(uint64_t index, uint128 length) const {
        generator start(engine_, detail::origin::substream);
        start.leap(detail::power(engine_.one_step(), length), index);
        return start;
    }

    Engine engine_{};
    detail::origin origin_ = detail::origin::seed;
};

} // namespace parlcg

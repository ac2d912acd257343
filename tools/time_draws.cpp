// Times draws of one value at a time in C++ and C, beside their peers. time_draws.f90 has
// Fortran's.
//
//   c++ -std=c++17 -O2 -Iinclude tools/time_draws.cpp -Lbuild -lparlcg

#include <parlcg/parlcg.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <parlcg/parlcg.hpp>
#include <random>
#include <vector>

namespace {

constexpr std::size_t count = 4096;

/// Prints the least nanoseconds a value of many runs. `draw` takes the value's place.
template <class Draw>
void time(const char* name, Draw draw) {
    static std::vector<double> values(count);
    double least = 1e9;
    for (int run = 0; run < 300; ++run) {
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t at = 0; at < count; ++at) values[at] = static_cast<double>(draw(at));
        const std::chrono::duration<double, std::nano> taken =
            std::chrono::steady_clock::now() - start;
        least = std::min(least, taken.count() / count);
    }
    std::printf("%-44s %6.1f ns (%g)\n", name, least, values.back());
}

void ok(parlcg_status status) {
    if (status != PARLCG_OK) throw std::runtime_error(parlcg_last_error());
}

/// Times a C function that draws from `source`.
template <class Source, class Value>
void time_c(const char* name, parlcg_status (*draw)(Source*, Value*), Source source) {
    time(name, [&](std::size_t) {
        Value value = 0;
        ok(draw(&source, &value));
        return value;
    });
}

void time_values(const parlcg::key& key) {
    parlcg::pcg64dxsm rng = key.item(1);
    parlcg_item item;
    ok(parlcg_key_item(key, 1, &item));
    std::mt19937_64 twister(1);
    std::uniform_real_distribution<double> uniform;
    std::normal_distribution<double> normal;
    std::exponential_distribution<double> exponential;

    time("uniform: C++", [&](std::size_t) { return rng.uniform<double>(); });
    time_c("uniform: C", parlcg_item_uniform, item);
    time("uniform: <random>", [&](std::size_t) { return uniform(twister); });
    time("uniform: drand48", [](std::size_t) { return drand48(); });
    time("normal: C++", [&](std::size_t) { return rng.normal<double>(); });
    time_c("normal: C", parlcg_item_normal, item);
    time("normal: <random>", [&](std::size_t) { return normal(twister); });
    time("exponential: C++", [&](std::size_t) { return rng.exponential<double>(); });
    time_c("exponential: C", parlcg_item_exponential, item);
    time("exponential: <random>", [&](std::size_t) { return exponential(twister); });

    time("an item and a uniform: C++",
         [&](std::size_t id) { return key.item(id).uniform<double>(); });
    time("an item and a uniform: C", [&, own = parlcg_key(key)](std::size_t id) {
        double value = 0;
        ok(parlcg_key_item(own, id, &item));
        ok(parlcg_item_uniform(&item, &value));
        return value;
    });
}

void time_sums(const parlcg::key& key) {
    std::vector<double> terms(count);
    for (std::size_t at = 0; at < count; ++at) terms[at] = key.item(at).normal<double>();
    parlcg::sum total;
    parlcg_sum in_c = {};
    time("a term of a sum: C++", [&](std::size_t at) { return (total += terms[at]).terms(); });
    time("a term of a sum: C", [&](std::size_t at) {
        ok(parlcg_sum_add(&in_c, &terms[at], 1, PARLCG_F64));
        return in_c.terms;
    });
    std::printf("(%g)\n", total.value());
}

/// As a transport code finds a history's seed.
void time_own_seeds() {
    constexpr std::uint64_t a = 2806196910506780709;
    constexpr std::uint64_t m = std::uint64_t{1} << 63;
    constexpr std::uint64_t stride = 152917;
    const auto steps = [](std::size_t history) { return (1'000'000 + history) * stride; };
    time("a jump and a step: C++", [&](std::size_t history) {
        auto rng = parlcg::mcnp::at_state({{1}});
        rng.discard(steps(history));
        return rng();
    });
    parlcg_generator named;
    parlcg_generator own;
    ok(parlcg_generator_new("mcnp", 1, &named));
    ok(parlcg_generator_new_lcg(a, 1, m, 1, &own));
    for (const parlcg_generator* start : {&named, &own}) {
        std::puts(start == &own ? "The same LCG, by its parameters" : "mcnp, by its name");
        time("  a jump and a step: C", [&](std::size_t history) {
            parlcg_generator rng = *start;
            std::uint64_t seed = 0;
            ok(parlcg_generator_jump(&rng, steps(history)));
            ok(parlcg_generator_next(&rng, &seed));
            return seed;
        });
        time_c("  a uniform: C", parlcg_generator_uniform, *start);
    }
}

} // namespace

int main() try {
    const parlcg::key key(42);
    time_values(key);
    time_sums(key);
    time_own_seeds();
} catch (const std::exception& error) {
    std::puts(error.what());
    return EXIT_FAILURE;
}

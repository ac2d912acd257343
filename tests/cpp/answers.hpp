// Functions and tallies, for the tests that hold the header to the Rust library on the host and on
// a GPU.
#pragma once

#include <parlcg/parlcg.h>

#include <limits>

#include "every_draw.hpp"
#include "pinned/function.hpp"

/// Every function of usual numbers, of any bits, and of every pair of special numbers.
template <class F>
std::vector<pinned::call> calls_in() {
    using limits = std::numeric_limits<F>;
    using word = parlcg::detail::bits_of<F>;
    std::vector<word> special;
    for (const F size :
         {F(0), F(0.5), F(1), F(2), F(3), 1 / limits::epsilon() + 1, limits::denorm_min(),
          limits::min(), limits::max(), limits::infinity(), limits::quiet_NaN()}) {
        special.insert(special.end(), {parlcg::detail::bit_cast<word>(size),
                                       parlcg::detail::bit_cast<word>(-size)});
    }
    std::vector<pinned::call> calls;
    const auto add = [&](word x, word y) {
        for (int name = 0; name <= static_cast<int>(pinned::function::pow); ++name) {
            calls.push_back({static_cast<pinned::function>(name), sizeof(F) == 8, x, y});
        }
    };
    for (const word x : special) {
        for (const word y : special) add(x, y);
    }
    parlcg::pcg64dxsm rng(26);
    const auto within = [&](F reach) {
        return parlcg::detail::bit_cast<word>(rng.uniform<F>(-reach, reach));
    };
    for (int turn = 0; turn < 30'000; ++turn) {
        const word xs[] = {within(9), within(800), rng.bits<word>()};
        for (const word x : xs) add(x, turn % 2 == 0 ? within(20) : rng.bits<word>());
    }
    return calls;
}

/// `results` has the bits that the header gave for each of `calls`.
inline void check_against_library(const std::vector<pinned::call>& calls,
                                  const std::uint64_t* results) {
    using parlcg::detail::bit_cast;
    const std::array wide = {parlcg_exp, parlcg_log, parlcg_sin, parlcg_cos};
    const std::array narrow = {parlcg_expf, parlcg_logf, parlcg_sinf, parlcg_cosf};
    int wrong = 0;
    for (const auto& [name, is_wide, x, y] : calls) {
        const auto single = [](std::uint64_t bits) {
            return bit_cast<float>(static_cast<std::uint32_t>(bits));
        };
        const auto at = static_cast<std::size_t>(name);
        const bool is_pow = name == pinned::function::pow;
        const std::uint64_t expected =
            is_wide
                ? bit_cast<std::uint64_t>(is_pow
                                              ? parlcg_pow(bit_cast<double>(x), bit_cast<double>(y))
                                              : wide.at(at)(bit_cast<double>(x)))
                : bit_cast<std::uint32_t>(is_pow ? parlcg_powf(single(x), single(y))
                                                 : narrow.at(at)(single(x)));
        wrong += *results++ == expected ? 0 : 1;
    }
    CHECK_THAT(wrong == 0, std::to_string(wrong) + " results differ");
}

inline constexpr int tally_cells = 3, tally_terms = 400'000;

/// One of both signs and of any size, so that carries pass through every word of a few cells.
PARLCG_FUNCTION double tally_term(int id) {
    parlcg::pcg64dxsm rng = parlcg::key(26).item(id);
    const parlcg::detail::f64 size = rng.uniform<double>(-1000, 1000);
    return (size * parlcg::detail::f64::power_of_two(-(id % 223))).value();
}

/// `tally` has been given each of those terms, in the cell of its id.
inline void check_against_library(const parlcg::tally& tally) {
    parlcg_tally* theirs = nullptr;
    ok(parlcg_tally_new(tally_cells, 1000, &theirs));
    for (int id = 0; id < tally_terms; ++id)
        ok(parlcg_tally_add(theirs, static_cast<std::uint64_t>(id % tally_cells), tally_term(id)));
    std::vector<std::int64_t> words(parlcg_tally_word_count(theirs));
    std::vector<double> values(parlcg_tally_cells(theirs));
    ok(parlcg_tally_to_words(theirs, words.data(), words.size()));
    ok(parlcg_tally_values(theirs, values.data(), values.size()));
    parlcg_tally_free(theirs);
    CHECK(tally.to_words() == words && tally.values() == values);
    CHECK(parlcg::tally::from_words(words).values() == values);
}

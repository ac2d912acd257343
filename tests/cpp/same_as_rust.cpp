// The headers against the Rust library, on the host.

#include <cfenv>
#include <thread>

#include "answers.hpp"
#include "every_draw.hpp"
#include "generators.hpp"

namespace {

parlcg_devices* cpu() {
    static parlcg_devices* devices = nullptr;
    if (devices == nullptr) ok(parlcg_devices_new("cpu", 0, &devices));
    return devices;
}

void every_draw_agrees() {
    std::vector<draws> by_item(item_count);
    for (std::size_t place = 0; place < item_count; ++place) {
        draw_everything(42, place, by_item[place]);
    }
    std::vector<std::uint64_t> values(item_count);
    check_against_library(42, by_item.data(), [&](auto* items, auto* distribution, auto type) {
        ok(parlcg_items_draw(items, distribution, cpu(), values.data(), item_count, type));
        return values.data();
    });
}

std::uint64_t first_word_of(parlcg_stream* stream) {
    std::uint64_t word = 0;
    ok(parlcg_stream_fill(stream, 0, cpu(), &word, 1, PARLCG_U64));
    parlcg_stream_free(stream);
    return word;
}

void seeding_and_saved_states_agree() {
    parlcg_distribution* words = nullptr;
    ok(parlcg_distribution_new("uniform", nullptr, 0, &words));
    for_each_generator([&](const char* name, auto tag) {
        using generator = typename decltype(tag)::type;
        for (const std::uint64_t seed : {0UL, 1UL, 2'147'483'647UL, 1UL << 48, 1UL << 63, ~0UL}) {
            const auto expected = generator(seed).template bits<std::uint64_t>();
            parlcg_stream* stream = nullptr;
            ok(parlcg_stream_restore(parlcg::save(generator(seed)).c_str(), words, &stream));
            CHECK_THAT(first_word_of(stream) == expected, name);
            if (generator::engine_type::is_custom) continue;
            ok(parlcg_stream_new(name, seed, words, &stream));
            CHECK_THAT(first_word_of(stream) == expected, name);
        }
    });
    parlcg_distribution_free(words);
}

void sums_agree_and_share_a_layout() {
    static_assert(sizeof(parlcg_sum) == sizeof(parlcg::sum));
    for (int trial = 0; trial < 2000; ++trial) {
        parlcg::pcg64dxsm rng = parlcg::key(1).item(trial);
        const int exponent = rng.integers<int>(-1100, 900);
        std::vector<double> terms(rng.integers<unsigned>(1, 40));
        parlcg::sum ours;
        for (double& term : terms) {
            const double size = rng.integers<int>(-3, 4);
            term = std::ldexp(size, exponent + rng.integers<int>(0, 110));
            ours += term;
        }
        parlcg_sum theirs = {};
        ok(parlcg_sum_add(&theirs, terms.data(), terms.size(), PARLCG_F64));
        double value = 1;
        ok(parlcg_sum_value(&theirs, &value));
        CHECK(ours.value() == value);
        std::memcpy(&theirs, &ours, sizeof theirs);
        ok(parlcg_sum_value(&theirs, &value));
        CHECK(ours.value() == value && theirs.terms == terms.size());
    }
}

template <class F>
void functions_agree() {
    const auto calls = calls_in<F>();
    std::vector<std::uint64_t> results(calls.size());
    for (std::size_t at = 0; at < calls.size(); ++at) results[at] = calls[at].result();
    for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST}) {
        CHECK(std::fesetround(rounding) == 0);
        check_against_library(calls, results.data());
    }
#ifdef __x86_64__
    const unsigned usual = __builtin_ia32_stmxcsr();
    constexpr unsigned flushes_subnormals = 0x8040;
    constexpr unsigned masks_invalid_and_division = 0x280;
    __builtin_ia32_ldmxcsr((usual | flushes_subnormals) & ~masks_invalid_and_division);
    check_against_library(calls, results.data());
    __builtin_ia32_ldmxcsr(usual);
#endif
}

template <class F, int N>
void directions_agree() {
    parlcg_key key;
    parlcg_item last;
    ok(parlcg_key_new(42, &key));
    ok(parlcg_key_item(key, item_count - 1, &last));
    parlcg_items items = {key, nullptr, 0, item_count, 0};
    std::vector<F> theirs(N * item_count);
    std::vector<F> ours;
    ok(parlcg_items_directions(&items, cpu(), theirs.data(), N, type_of<F>()));
    for (std::size_t id = 0; id < item_count; ++id) {
        for (const F component : parlcg::key(42).item(id).direction<F, N>())
            ours.push_back(component);
    }
    CHECK(ours == theirs && items.steps_taken == N - 1);
    ok(parlcg_item_direction(&last, theirs.data(), N, type_of<F>()));
    CHECK(std::equal(ours.end() - N, ours.end(), theirs.begin()));
}

void keys_pass_between_c_and_cpp() {
    parlcg_key in_c = {};
    CHECK_REFUSES("never set", parlcg::key(in_c));
    CHECK_REFUSES("never set", parlcg_key(parlcg::key()));
    ok(parlcg_key_child(parlcg::key(42), "kick", &in_c));
    std::vector<parlcg::key> keys(2);
    keys[0] = in_c;
    CHECK(keys[0].item(7) == parlcg::key(42).child("kick").item(7));
    CHECK_REFUSES("never set", keys[1].item(7));
}

/// The order of the kinds, and the places of the numbers in a state, are stored in checkpoints.
void plain_generators_agree() {
    std::uint64_t kind = 0;
    for_each_generator([&](const char* name, auto tag) {
        using generator = typename decltype(tag)::type;
        if constexpr (!generator::engine_type::is_custom) {
            generator ours(42);
            parlcg_generator theirs;
            std::uint64_t next = 0;
            double uniform = 0;
            ok(parlcg_generator_new(name, 42, &theirs));
            ok(parlcg_generator_jump(&theirs, ~std::uint64_t{0}));
            ok(parlcg_generator_next(&theirs, &next));
            ok(parlcg_generator_uniform(&theirs, &uniform));
            ours.discard(~std::uint64_t{0});
            CHECK_THAT(next == ours() && uniform == ours.template uniform<double>(), name);
            CHECK_THAT(theirs.kind == ++kind, name);
            const std::uint64_t* word = theirs.state;
            for (const parlcg::uint128 number : ours.state().values) {
                CHECK_THAT(word[0] == number.low && (kind > 2 || word[1] == number.high), name);
                word += kind > 2 ? 1 : 2;
            }
        }
    });
    CHECK(kind == 14);
}

void a_tally_that_threads_share_agrees() {
    parlcg::tally tally(tally_cells, 1000);
    std::vector<std::thread> threads(4);
    for (int first = 0; first < 4; ++first) {
        threads[static_cast<std::size_t>(first)] = std::thread([&tally, first] {
            for (int id = first; id < tally_terms; id += 4)
                tally.add(id % tally_cells, tally_term(id));
        });
    }
    for (std::thread& thread : threads) thread.join();
    check_against_library(tally);
}

} // namespace

int main() {
    return run(every_draw_agrees, seeding_and_saved_states_agree, sums_agree_and_share_a_layout,
               functions_agree<float>, functions_agree<double>, directions_agree<float, 2>,
               directions_agree<double, 3>, a_tally_that_threads_share_agrees,
               keys_pass_between_c_and_cpp, plain_generators_agree);
}

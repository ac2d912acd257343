// The generators against their originals, and as the standard library takes them.

#include <algorithm>
#include <numeric>
#include <random>
#include <type_traits>

#include "check.hpp"
#include "generators.hpp"

namespace {

template <class Ours, class Theirs>
void check_same_as_standard() {
    static_assert(Ours::min() == Theirs::min() && Ours::max() == Theirs::max());
    for (const std::uint64_t seed : {0UL, 1UL, 42UL, 2'147'483'647UL, ~0UL}) {
        Ours ours(seed);
        Theirs theirs(seed);
        for (int draw = 0; draw < 1000; ++draw) CHECK(ours() == theirs());
    }
    CHECK(Ours()() == Theirs()());
}

template <std::uint64_t a, std::uint64_t c, std::uint64_t m>
void check_lcg() {
    check_same_as_standard<parlcg::lcg<a, c, m>,
                           std::linear_congruential_engine<std::uint64_t, a, c, m>>();
}

TEST(engines_match_the_standard_library) {
    check_same_as_standard<parlcg::minstd, std::minstd_rand>();
    check_same_as_standard<parlcg::minstd0, std::minstd_rand0>();
    check_lcg<1, 1, 2>();
    check_lcg<2, 0, 3>();
    check_lcg<65'539, 0, 1U << 31>();
    check_lcg<9301, 49'297, 233'280>();
    check_lcg<1'588'635'695, 7, 4'294'967'291>();
    check_lcg<3'141'592'621, 2'718'281'829, 10'000'000'000>();
    check_lcg<13'891'176'665'706'064'842U, 5, 18'446'744'073'709'551'557U>();
    check_lcg<6'364'136'223'846'793'005, 1'442'695'040'888'963'407, 0>();
}

TEST(rand48_matches_the_c_library) {
    for (const long seed : {0L, 42L, -7L, 1L << 40}) {
        srand48(seed);
        parlcg::rand48 rng(seed);
        for (int draw = 0; draw < 1000; ++draw) {
            CHECK(rng() == lrand48());
            CHECK(rng.uniform<double>() == drand48());
            CHECK(rng.bits<std::int32_t>() == mrand48());
        }
    }
}

TEST(pcg32_matches_its_published_demonstration) {
    parlcg::pcg32 rng(42, 54);
    for (const std::uint32_t value : {0xA15C02B7U, 0x7B47F409U, 0xBA1D3330U, 0x83D2F293U}) {
        CHECK(rng() == value);
    }
}

template <class Bits>
void check_uniform_random_bit_generator(Bits rng) {
    static_assert(std::is_unsigned_v<typename Bits::result_type> && Bits::min() < Bits::max());
    std::vector<int> order(100);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), rng);
    CHECK(!std::is_sorted(order.begin(), order.end()));
    for (int draw = 0; draw < 1000; ++draw) {
        const auto value = rng();
        CHECK(std::clamp(value, Bits::min(), Bits::max()) == value);
    }
}

TEST(the_standard_library_takes_every_generator) {
    for_each_generator([](const char* /*name*/, auto tag) {
        using generator = typename decltype(tag)::type;
        static_assert(std::is_trivially_copyable_v<generator>);
        if constexpr (sizeof(typename generator::result_type) <= 8) {
            check_uniform_random_bit_generator(generator(43));
            check_uniform_random_bit_generator(generator(43).leapfrog(2, 5));
        }
    });
}

// A float would be truncated, and a character or a pointer is a slip.
static_assert(!std::is_constructible_v<parlcg::pcg64dxsm, double>);
static_assert(!std::is_constructible_v<parlcg::key, char>);
static_assert(!std::is_constructible_v<parlcg::key, const char*>);

} // namespace

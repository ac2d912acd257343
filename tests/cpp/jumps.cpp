// Jumps, substreams and leapfrog, against taking every step.

#include "check.hpp"
#include "generators.hpp"

namespace {

template <class Generator>
Generator after(Generator rng, int steps) {
    for (int step = 0; step < steps; ++step) rng();
    return rng;
}

TEST(discard_skips_native_draws) {
    for_each_generator([](const char* name, auto tag) {
        const typename decltype(tag)::type start(7);
        for (const int steps : {0, 1, 2, 1000}) {
            auto rng = start;
            rng.discard(steps);
            CHECK_THAT(rng == after(start, steps) && rng != after(rng, 1), name);
        }
        CHECK_THAT(start.substream(3, 100) == after(start, 300), name);
    });
}

TEST(a_whole_period_comes_back_to_the_start) {
    parlcg::pcg64 rng(1);
    rng.discard(~parlcg::uint128(0));
    rng();
    CHECK(rng == parlcg::pcg64(1));
}

TEST(standard_substreams_are_the_originals) {
    CHECK(parlcg::mcnp().substream(2) == after(parlcg::mcnp(), 2 * 152'917));
    CHECK(parlcg::mcnp48().substream(1) == after(parlcg::mcnp48(), 152'917));
    CHECK(parlcg::openmc().substream(1) == after(parlcg::openmc(), 152'917));
    CHECK(parlcg::pcg64dxsm(5).substream(907) == parlcg::key(5).item(907));

    // The second stream of L'Ecuyer's RngStreams.
    using mrg = parlcg::mrg32k3a;
    CHECK(mrg::at_state({{12345, 12345, 12345, 12345, 12345, 12345}}).substream(1) ==
          mrg::at_state({{3692455944, 1366884236, 2968912127, 335948734, 4161675175, 475798818}}));
}

TEST(substreams_end_within_the_period) {
    const auto check_holds = [](auto rng, std::uint64_t count, parlcg::uint128 length) {
        CHECK(rng.substream(count - 1, length) != rng);
        CHECK_REFUSES("past the period", rng.substream(count, length));
    };
    check_holds(parlcg::rand48(1), 256, std::uint64_t{1} << 40);
    check_holds(parlcg::minstd(1), 2, 1'073'741'823);
    // An even seed halves the period of a multiplicative generator.
    check_holds(parlcg::npb(1), 16, std::uint64_t{1} << 40);
    check_holds(parlcg::npb(2), 8, std::uint64_t{1} << 40);
    check_holds(parlcg::pcg64(1), 4, parlcg::uint128(1) << 126);
    // (m1^3 - 1)(m2^3 - 1) / 2, over 2^127.
    check_holds(parlcg::mrg32k3a(1), 18'446'446'923'712'103'913U, parlcg::uint128(1) << 127);
}

TEST(leapfrog_shares_out_the_draws) {
    for_each_generator([](const char* name, auto tag) {
        const typename decltype(tag)::type start(7);
        const parlcg::distributions::normal<double> normal(1, 2);
        for (const int stride : {1, 2, 5}) {
            auto lane = start.leapfrog(3, stride, normal);
            auto rng = start;
            for (int index = 0; index < 50; ++index) {
                const double value = rng.draw(normal);
                if (index >= 3 && (index - 3) % stride == 0) CHECK_THAT(lane() == value, name);
            }
        }
    });
}

TEST(a_stream_of_pcg64_takes_both_halves_of_a_step) {
    const parlcg::pcg64dxsm start(7);
    for (const int stride : {1, 2, 3}) {
        auto lane = start.leapfrog(1, stride, parlcg::distributions::raw<std::uint32_t>{});
        for (int index = 1; index < 50; index += stride) {
            const std::uint64_t whole = after(start, index / 2)();
            CHECK(lane() == static_cast<std::uint32_t>(whole >> 32 * (index % 2)));
        }
    }
}

} // namespace

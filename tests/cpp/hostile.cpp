// The header in a program that has the macros of <windows.h>, assumes that no float is NaN, and
// traps on invalid operations. It is built with -ffast-math.

#include <cfenv>
#include <cstdlib>

#include "check.hpp"

// NOLINTBEGIN: these are another library's.
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define near
#define far
#define small char
// NOLINTEND

#include <parlcg/parlcg.hpp>

static_assert(max(1, 2) == 2, "the program keeps its macros");

namespace {

template <class F>
void special_values_are_noticed() {
    const auto not_a_number = static_cast<F>(std::strtod("nan", nullptr));
    const auto unbounded = static_cast<F>(std::strtod("inf", nullptr));
    using real = parlcg::detail::real<F>;
    parlcg::pcg64dxsm rng(1);
    for (const F bad : {not_a_number, unbounded}) {
        CHECK_REFUSES("the mean", rng.normal<F>(bad, 1));
        CHECK_REFUSES("the mean", rng.normal<float>(bad, 1));
        CHECK_REFUSES("deviation", rng.normal<double>(0, bad));
        CHECK_REFUSES("sigma", rng.lognormal<F>(0, bad));
        CHECK_REFUSES("upper end", rng.uniform<F>(0, bad));
        CHECK_REFUSES("the shape", rng.weibull<F>(bad));
        CHECK_REFUSES("the shape", rng.gamma<F>(bad));
        CHECK_REFUSES("b is", rng.beta<F>(1, bad));
        CHECK_REFUSES("df is", rng.standard_t<F>(bad));
        CHECK_REFUSES("the mean", rng.truncated_normal<F>(0, 1, bad));
        CHECK_REFUSES("p is", rng.bernoulli(static_cast<double>(bad)));
        CHECK_REFUSES("the mean", rng.poisson(static_cast<double>(bad)));
        CHECK_REFUSES("whole number", rng.integers<int>(0, bad));
        CHECK_THROWS(parlcg::sum_error, "NaN", (parlcg::sum() += bad).value());
        parlcg::tally tally(1, 1);
        tally.add(0, bad);
        CHECK_THROWS(parlcg::sum_error, "not finite", tally.values());
        CHECK(real(parlcg::math::sin(bad)).is_nan() && !real(parlcg::math::exp(bad)).is_finite());
        CHECK(!real(parlcg::math::log(bad)).is_finite() && parlcg::math::pow(bad, F(0)) == 1);
    }
    CHECK(real(parlcg::math::log(F(-1))).is_nan() &&
          real(parlcg::math::pow(F(-1), F(0.5))).is_nan());
    CHECK_REFUSES("the scale", rng.exponential<F>(not_a_number));
    CHECK_REFUSES("the scale", rng.gamma<F>(1, not_a_number));
    CHECK_REFUSES("lower end", rng.truncated_normal<F>(not_a_number, 1));
    CHECK_REFUSES("overflow", rng.normal<float>(3e38, 3e38));
    CHECK(rng.truncated_normal<F>(5, unbounded) >= 5);
}

void no_draw_traps() {
#ifdef __GLIBC__
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
#endif
    CHECK(parlcg::self_test().wrong_distributions == 0);
    parlcg::pcg64dxsm rng(1);
    const double unbounded = std::strtod("inf", nullptr);
    for (int turn = 0; turn < 1000; ++turn) {
        CHECK(rng.gamma<double>(0) == 0 && rng.normal<double>(0, 0) == 0);
        CHECK(rng.exponential<double>(0) == 0 && rng.gamma<double>(1e-3, 0) == 0);
        CHECK(rng.poisson(0) == 0 && rng.binomial(0, 0.5) == 0 && rng.binomial(9, 1) == 9);
        CHECK(rng.geometric(1) == 1 && rng.lognormal<double>(0, 400) >= 0);
        CHECK(rng.beta<double>(1e-9, 1e-9) <= 1 && rng.gamma<float>(1e-9) >= 0);
        CHECK(rng.truncated_normal<double>(-unbounded, unbounded) < 99);
    }
}

} // namespace

int main() {
    return run(special_values_are_noticed<float>, special_values_are_noticed<double>,
               no_draw_traps);
}

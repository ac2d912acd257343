// The exact sum, where the answer is plain. same_as_rust.cpp tries arbitrary terms.

#include <limits>
#include <parlcg/parlcg.hpp>

#include "check.hpp"

namespace {

using limits = std::numeric_limits<double>;

double sum_of(std::initializer_list<double> terms) {
    parlcg::sum total;
    for (const double term : terms) total += term;
    return total.value();
}

TEST(a_sum_loses_nothing) {
    CHECK(sum_of({}) == 0);
    CHECK(sum_of({1e100, 0.5, -1e100}) == 0.5);
    CHECK(sum_of({-1e100, -0.5, 1e100}) == -0.5);
    CHECK(sum_of({limits::max(), limits::max(), -limits::max()}) == limits::max());
    CHECK(sum_of({limits::denorm_min(), limits::denorm_min()}) == 0x1p-1073);
    CHECK(sum_of({limits::min(), -limits::denorm_min()}) == 0x0.fffffffffffffp-1022);
}

TEST(a_sum_rounds_once_to_even) {
    CHECK(sum_of({1, 0x1p-53}) == 1);
    CHECK(sum_of({1, 0x1p-53, 0x1p-1000}) == 1 + 0x1p-52);
    CHECK(sum_of({1 + 0x1p-52, 0x1p-53}) == 1 + 0x1p-51);
    CHECK(sum_of({-2, 0x1p-53}) == -2);
}

TEST(a_sum_that_is_not_finite_has_no_value) {
    CHECK_THROWS(parlcg::sum_error, "infinite or NaN", sum_of({1, limits::infinity()}));
    CHECK_THROWS(parlcg::sum_error, "infinite or NaN", sum_of({limits::quiet_NaN()}));
    CHECK_THROWS(parlcg::sum_error, "too large", sum_of({limits::max(), 0x1p970}));
    CHECK_THROWS(parlcg::sum_error, "too large", sum_of({-limits::max(), -limits::max()}));
}

TEST(sums_merge) {
    parlcg::sum total;
    total += 0.25F;
    total += total;
    CHECK(total.value() == 0.5 && total.terms() == 2);
}

} // namespace

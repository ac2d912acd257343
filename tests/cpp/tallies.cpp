// Tallies, and adding them and sums with `+`.

#include <limits>
#include <numeric>
#include <parlcg/parlcg.hpp>

#include "check.hpp"

namespace {

using values = std::vector<double>;

parlcg::tally with(int position, double term, double bound = 1e20) {
    parlcg::tally tally(2, bound);
    tally.add(position, term);
    return tally;
}

TEST(tallies_and_sums_add_without_loss) {
    parlcg::tally total = with(1, 1e20) + with(1, 0.1) + with(1, -1e20) + with(0, -3);
    CHECK(total.values() == values{-3, 0.1});
    CHECK((total += total).values() == values{-6, 0.2});
    total.add(0, 1);
    CHECK(total.values()[0] == -5 && (parlcg::sum() + 2).value() == 2);
    const values terms{1e100, 0.1, -1e100};
    CHECK(std::accumulate(terms.begin(), terms.end(), parlcg::sum()).value() == 0.1);
    CHECK((1e100 + parlcg::sum(0.1) + parlcg::sum(-1e100)).value() == 0.1);
}

TEST(the_words_of_ranks_add_up) {
    auto words = with(1, -0.1).to_words();
    const auto others = with(1, 0.3).to_words();
    std::transform(words.begin(), words.end(), others.begin(), words.begin(), std::plus<>());
    CHECK(parlcg::tally::from_words(words).values() == values{0, 0.3 - 0.1});
    auto in_part = words;
    in_part[words.size() - 2] = 0;
    in_part[words.size() - 4] = 0;
    CHECK_REFUSES("no tally's words", parlcg::tally::from_words(in_part));
    const auto of_another_bound = with(1, 1, 4).to_words();
    std::transform(words.begin(), words.end(), of_another_bound.begin(), words.begin(),
                   std::plus<>());
    CHECK_REFUSES("no tally's words", parlcg::tally::from_words(words));
    CHECK_REFUSES("no tally's words", parlcg::tally::from_words({}));
}

TEST(a_wrong_tally_has_no_values) {
    const parlcg::tally sound = with(0, 1);
    CHECK_THROWS(parlcg::sum_error, "position was out", (sound + with(2, 1)).values());
    CHECK_THROWS(parlcg::sum_error, "position was out", with(-1, 1).values());
    CHECK_THROWS(parlcg::sum_error, "bound was exceeded", with(0, -2e20).values());
    CHECK_THROWS(parlcg::sum_error, "not finite",
                 with(0, std::numeric_limits<double>::quiet_NaN()).values());
    CHECK_THROWS(parlcg::sum_error, "bound is so large", with(0, 0.1, 1e60).values());
    CHECK_REFUSES("one shape and bound", sound + with(0, 1, 2e20));
    CHECK_REFUSES("one shape and bound", sound + parlcg::tally(3, 1e20));
    CHECK_REFUSES("the bound is 0", parlcg::tally(1, 0));
    CHECK_REFUSES("cells", parlcg::tally(-1, 1));
}

} // namespace

// Keys against NumPy's SeedSequence, whose results are in tests/data/keys.txt.

#include <fstream>
#include <parlcg/parlcg.hpp>
#include <sstream>

#include "check.hpp"

namespace {

parlcg::uint128 read_number(std::istream& in) {
    std::string digits;
    in >> digits;
    parlcg::uint128 number = 0;
    for (const char digit : digits) number = number * 10 + static_cast<unsigned>(digit - '0');
    return number;
}

TEST(items_match_numpy) {
    std::ifstream file(PARLCG_TEST_DATA "/keys.txt");
    int checked = 0;
    for (std::string line; std::getline(file, line);) {
        if (line[0] == '#') continue;
        std::istringstream fields(line);
        const parlcg::key root(read_number(fields));
        std::string path;
        fields >> path;
        const parlcg::pcg64dxsm item =
            (path == "-" ? root : root.child(path)).item(read_number(fields));
        CHECK_THAT(
            item == parlcg::pcg64dxsm::at_state({{read_number(fields), read_number(fields)}}),
            line);
        ++checked;
    }
    CHECK(checked > 0);
}

TEST(a_path_may_be_given_in_parts) {
    const parlcg::key root(42);
    const parlcg::pcg64dxsm item = root.child("kick/25").item(1);
    CHECK(root.child("kick").child(25).item(1) == item);
    CHECK(root.child(std::string_view("kick/25 and more").substr(0, 7)).item(1) == item);
    enum purpose : std::uint8_t { thermostat = 3 };
    CHECK(root.child(thermostat).item(1) == root.child(3).item(1));
    CHECK(root.child(0).item(1) == root.child("0").item(1));
    CHECK(root.child(~0ULL).item(1) == root.child("18446744073709551615").item(1));
}

} // namespace

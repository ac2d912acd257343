// Checks each line of the files in tests/data that hold the Rust library to the same bits.
#pragma once

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>
#include <vector>

#include "../check.hpp"
#include "lane.hpp"

namespace pinned {

template <class Place>
Place place_in(const std::vector<std::string>& names, const std::string& name) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) throw std::invalid_argument("no test for " + name);
    return static_cast<Place>(found - names.begin());
}

inline uint64_t wrapped_integer(const std::string& text) {
    uint64_t number = 0;
    for (const char digit : text) {
        if (digit != '-') number = 10 * number + static_cast<uint64_t>(digit - '0');
    }
    return text[0] == '-' ? 0 - number : number;
}

inline stream parse(const std::string& generator, const std::string& value_type,
                    const std::string& distribution) {
    std::vector<std::string> generators;
    for_each_generator([&](const char* name, auto /*tag*/) { generators.emplace_back(name); });
    std::istringstream fields(distribution);
    std::string field;
    std::getline(fields, field, ':');

    stream parsed{};
    parsed.generator = place_in<int>(generators, generator);
    parsed.value_type =
        place_in<type>({"native", "u32", "u64", "i32", "i64", "f32", "f64"}, value_type);
    parsed.distribution =
        place_in<law>({"-", "uniform", "normal", "exponential", "exponential-scale", "lognormal",
                       "gamma", "beta", "chisquare", "t", "weibull", "truncated-normal",
                       "bernoulli", "binomial", "geometric", "poisson"},
                      field);
    for (int place = 0; place < 4 && std::getline(fields, field, ','); ++place) {
        parsed.reals[place] = std::stod(field);
        if (place < 2) parsed.wholes[place] = wrapped_integer(field);
    }
    return parsed;
}

/// `checksum_of(stream)` adds up the stream's lanes.
template <class ChecksumOf>
void check_file(ChecksumOf checksum_of) {
    std::ifstream file(PARLCG_TEST_DATA "/checksums.txt");
    int checked = 0;
    for (std::string line; std::getline(file, line);) {
        if (line[0] == '#' || line.find(" categorical:") != std::string::npos) continue;
        std::string near;
        std::string far;
        std::string generator;
        std::string value_type;
        std::string distribution;
        std::istringstream(line) >> near >> far >> generator >> value_type >> distribution;
        stream pinned_stream = parse(generator, value_type, distribution);
        CHECK_THAT(checksum_of(pinned_stream).hex() == near, "near: " + line);
        pinned_stream.first = 18'446'744'073'709'546'615U;
        CHECK_THAT(checksum_of(pinned_stream).hex() == far, "far: " + line);
        ++checked;
    }
    CHECK(checked > 0);
    std::printf("%d pinned streams checked\n", checked);
}

/// `results_of(calls)` gives the bits of each one's result.
template <class ResultsOf>
void check_functions(ResultsOf results_of) {
    std::map<std::string, std::vector<call>> calls;
    std::ifstream lines(PARLCG_TEST_DATA "/functions.txt");
    for (std::string line; std::getline(lines, line);) {
        if (line[0] == '#') continue;
        std::string name;
        std::string of;
        call next{};
        std::istringstream(line) >> name >> of >> std::hex >> next.x >> next.y;
        next.name = place_in<function>({"exp", "log", "sin", "cos", "pow", "circle0", "circle1",
                                        "sphere0", "sphere1", "sphere2"},
                                       name);
        next.is_wide = of == "f64";
        calls[name.append(" ").append(of)].push_back(next);
    }
    std::ifstream pins(PARLCG_TEST_DATA "/function_checksums.txt");
    for (const auto& [name, own] : calls) {
        parlcg::checksum total;
        uint64_t index = 0;
        for (const uint64_t bits : results_of(own)) total.add(index++, bits);
        std::string pin;
        CHECK_THAT(std::getline(pins, pin) && pin == name + " " + total.hex(), name);
    }
    CHECK(!calls.empty());
}

} // namespace pinned

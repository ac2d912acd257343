// The examples' command lines and exit statuses.
#pragma once

#include <charconv>
#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string>

/// The argument at `place`, which must be a count from 1, or `otherwise` if there is none.
inline std::uint64_t count_argument(int argc, char** argv, int place, std::uint64_t otherwise) {
    if (place >= argc) return otherwise;
    const std::string text = argv[place];
    const char* end = text.data() + text.size();
    std::uint64_t count = 0;
    if (std::from_chars(text.data(), end, count).ptr != end || count == 0) {
        throw std::invalid_argument("'" + text + "' is not a count from 1, in plain digits");
    }
    return count;
}

inline int failed(const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}

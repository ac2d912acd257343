// The few assertions that the C++ tests need.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <vector>

/// CTest shows a test that exits with this as skipped.
inline constexpr int skipped = 77;

inline int failures = 0;

inline void check(bool holds, const std::string& what, const char* file, int line) {
    if (holds) return;
    ++failures;
    std::printf("%s:%d: failed: %s\n", file, line, what.c_str());
}

/// The message of the `Error` that `action` throws.
template <class Error, class Action>
std::string message_of(Action action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "nothing was thrown";
}

/// Declares a test, which main.cpp runs.
#define TEST(name)                              \
    void name();                                \
    const bool name##_is_listed = enlist(name); \
    void name()

inline std::vector<void (*)()>& tests() {
    static std::vector<void (*)()> listed;
    return listed;
}

inline bool enlist(void (*test)()) noexcept {
    tests().push_back(test);
    return true;
}

/// What `main` returns once it has run `bodies`.
template <class... Tests>
int run(Tests... bodies) noexcept {
    try {
        (bodies(), ...);
    } catch (const std::exception& error) {
        check(false, error.what(), __FILE__, __LINE__);
    }
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#define CHECK(...) check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_THAT(holds, what) check((holds), (what), __FILE__, __LINE__)
#define CHECK_THROWS(Error, words, ...)                                                    \
    do {                                                                                   \
        const std::string message = message_of<Error>([&] { (void)(__VA_ARGS__); });       \
        CHECK_THAT(message.find(words) != std::string::npos, #__VA_ARGS__ ": " + message); \
    } while (false)
#define CHECK_REFUSES(words, ...) CHECK_THROWS(parlcg::parameter_error, words, __VA_ARGS__)

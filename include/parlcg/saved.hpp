// Generators and keys as text: the JSON that Rust's serde_json writes and reads for them.
#pragma once

#include "detail/modulo.hpp"
#include "key.hpp"

#ifdef PARLCG_HAS_HOST
#include <algorithm>
#include <istream>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace parlcg {
namespace detail {

inline std::string decimal(uint128 number) {
    std::string digits;
    do {
        const auto lower = modulo<10>::divide(uint128::of_words(number.high % 10, number.low));
        digits.insert(digits.begin(), static_cast<char>('0' + lower.remainder));
        number = uint128::of_words(number.high / 10, lower.quotient);
    } while (number != 0);
    return digits;
}

inline std::string quoted(uint128 number) { return '"' + decimal(number) + '"'; }

/// All that is saved of a `T` before its numbers.
template <class T>
std::string saved_head() {
    const std::string version = R"({"version":1)";
    if constexpr (is_same<T, key>) {
        return version + ",\"key\":[";
    } else {
        using engine = typename T::engine_type;
        std::string lcg = "null"; // NOLINT(misc-const-correctness): a custom engine changes it.
        if constexpr (engine::is_custom) {
            lcg = "{\"multiplier\":" + quoted(engine::multiplier()) +
                  ",\"increment\":" + quoted(engine::increment()) +
                  ",\"largest_state\":" + quoted(engine::largest_state()) + ",\"native_bits\":[" +
                  std::to_string(engine::highest_native_bit) + ',' +
                  std::to_string(engine::lowest_native_bit) + "]}";
        }
        return version + R"(,"generator":")" + engine::name() + R"(","lcg":)" + lcg +
               ",\"state\":[";
    }
}

/// `text` without the white space and byte order mark that an editor may add.
inline std::string compact(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    std::string kept(text.substr(text.substr(0, mark.size()) == mark ? mark.size() : 0));
    const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    kept.erase(std::remove_if(kept.begin(), kept.end(), is_space), kept.end());
    return kept;
}

/// Reads the first numbers in `text`, and says whether there were enough. They wrap, and the caller
/// checks by saving them again.
template <int count>
bool read_numbers(std::string_view text, state_numbers<count>& numbers) {
    constexpr std::string_view digits = "0123456789";
    std::size_t at = 0;
    for (uint128& number : numbers.values) {
        at = text.find_first_of(digits, at);
        if (at >= text.size()) return false;
        for (; at < text.find_first_not_of(digits, at) && at < text.size(); ++at) {
            number = number * 10 + digits.find(text[at]);
        }
    }
    return true;
}

} // namespace detail

template <class Engine>
std::string save(const generator<Engine>& rng) {
    std::string text = detail::saved_head<generator<Engine>>();
    const auto state = rng.state();
    for (const uint128 number : state.values) text += detail::quoted(number) + ',';
    text.pop_back();
    return text + "]}";
}

inline std::string save(const key& saved) {
    std::string text = detail::saved_head<key>();
    for (const uint32_t word : saved.sequence().pool) text += std::to_string(word) + ',';
    return text + std::to_string(saved.sequence().mixer) + "]}";
}

namespace detail {

/// Sets `restored` to what `save` wrote as `text`, or else returns what is wrong with that.
template <class T>
std::string try_restore(std::string_view text, std::optional<T>& restored) {
    const std::string saved = compact(text);
    const std::string head = saved_head<T>();
    if (saved.compare(0, head.size(), head) != 0) {
        return "the saved state is of another type or version: this one starts " + head;
    }
    const std::string_view rest = std::string_view(saved).substr(head.size());
    if constexpr (is_same<T, key>) {
        state_numbers<5> numbers{};
        if (!read_numbers(rest, numbers)) return "the saved state is cut short";
        const auto word = [&](int at) { return truncate<uint32_t>(numbers.values[at]); };
        // An even mixer, which no key has, is then not saved as it was read.
        restored.emplace(seed_sequence{{word(0), word(1), word(2), word(3)}, word(4) | 1});
    } else {
        typename T::state_type numbers{};
        if (!read_numbers(rest, numbers)) return "the saved state is cut short";
        if (const char* flaw = T::engine_type::flaw_of(numbers)) return flaw;
        restored = T::at_state(numbers);
    }
    if (save(*restored) == saved) return "";
    restored.reset();
    return "the saved state is damaged";
}

} // namespace detail

/// The generator or key that `save` wrote. Throws if `text` is damaged, or is of another type.
template <class T>
[[nodiscard]] T restore(std::string_view text) {
    std::optional<T> restored;
    const std::string flaw = detail::try_restore(text, restored);
    if (!restored) detail::refuse_with("%s", flaw.c_str());
    return *restored;
}

template <class Engine>
std::ostream& operator<<(std::ostream& out, const generator<Engine>& rng) {
    return out << save(rng);
}

/// On text that `restore` would refuse it sets `failbit` and leaves `rng` as it was, as the
/// standard's engines do.
template <class Engine>
std::istream& operator>>(std::istream& in, generator<Engine>& rng) {
    // The parameters of a custom LCG have braces of their own.
    std::string text;
    std::string part;
    for (int braces = Engine::is_custom ? 2 : 1; braces > 0; --braces) {
        if (std::getline(in >> std::ws, part, '}')) text += in.eof() ? part : part + '}';
    }
    std::optional<generator<Engine>> restored;
    detail::try_restore(text, restored);
    if (restored) {
        rng = *restored;
    } else {
        in.setstate(std::ios::failbit);
    }
    return in;
}

} // namespace parlcg
#endif

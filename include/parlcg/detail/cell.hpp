// The cell of a tally: an integer of 256 bits in two's complement, least word first.
#pragma once

#include "../generated/constants.hpp"
#include "../uint128.hpp"
#include "real.hpp"

namespace parlcg::detail {

struct alignas(32) cell {
    uint64_t words[4];

    /// Adds to a cell that other threads add to. Each carry is made by the one addition that
    /// overflows, so additions may interleave in any way.
    PARLCG_INLINE void add(const cell& addend) {
        uint64_t carry = 0;
        for (int at = 0; at < 4; ++at) {
            const uint64_t word = addend.words[at] + carry;
            carry = word < carry || (word != 0 && fetch_add(words[at], word) + word < word) ? 1 : 0;
        }
    }
};

/// What a cell counts: units of 2^(e - 190), for the least e with 2^e >= the bound.
class scale {
public:
    PARLCG_INLINE explicit scale(uint64_t bound_bits)
        : unit_exponent_(static_cast<int>((bound_bits - 1) >> 52) - 1022 - tally_term_bits) {}

    /// The units nearest to a term within the bound, with ties to even.
    PARLCG_INLINE cell units(f64 term, bool& is_rounded) const {
        const uint64_t size = term.magnitude();
        uint64_t kept =
            (size & (f64::least_normal_bits - 1)) | (size == 0 ? 0 : +f64::least_normal_bits);
        int place = static_cast<int>(size >> 52) - 1075 - unit_exponent_;
        if (place < 0) {
            const int dropped = place < -63 ? 63 : -place;
            const uint64_t below = ~(~uint64_t{0} << dropped);
            is_rounded = (kept & below) != 0;
            kept = (kept + (below >> 1) + (kept >> dropped & 1)) >> dropped;
            place = 0;
        }
        const auto whole = static_cast<int64_t>(term.is_negative() ? 0 - kept : kept);
        return {{word_of(whole, place), word_of(whole, place - 64), word_of(whole, place - 128),
                 word_of(whole, place - 192)}};
    }

    /// The nearest double, with ties to even.
    PARLCG_LONG f64 value(const cell& total) const {
        uint128 low = uint128::of_words(total.words[1], total.words[0]);
        uint128 high = uint128::of_words(total.words[3], total.words[2]);
        const bool is_negative = high.high >> 63 == 1;
        if (is_negative) {
            high = ~high + (low == 0 ? 1U : 0U);
            low = 0 - low;
        }
        int exponent = unit_exponent_ + 192;
        if (high == 0) {
            high = low;
            low = 0;
            exponent -= 128;
        }
        const int zeros = (128 - bit_width(high)) % 128;
        const uint128 leading = high << zeros | low >> 1 >> (127 - zeros);
        // The bits beyond the first 64 can only break a tie.
        const bool has_more = leading.low != 0 || (low << zeros) != 0;
        const f64 size =
            f64::nearest(leading.high | (has_more ? 1 : 0)) * f64::power_of_two(exponent - zeros);
        return is_negative ? -size : size;
    }

    /// Whether so many rounded terms could be off by as much as the last place of `size`.
    PARLCG_LONG bool could_show(uint64_t rounded, f64 size) const {
        return size < f64::nearest(rounded) * f64::power_of_two(unit_exponent_ + 53);
    }

private:
    /// The last 64 bits of whole 2^place, rounded down.
    PARLCG_INLINE static uint64_t word_of(int64_t whole, int place) {
        if (place >= 64) return 0;
        if (place >= 0) return static_cast<uint64_t>(whole) << place;
        return static_cast<uint64_t>(whole >> (place < -63 ? 63 : -place));
    }

    int unit_exponent_;
};

} // namespace parlcg::detail

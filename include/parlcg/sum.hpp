// A sum of doubles that loses nothing, so that no order or split of its terms can change it.
#pragma once

#include "error.hpp"
#include "generated/constants.hpp"
#include "uint128.hpp"

namespace parlcg {

/// Plain data, whose bytes are those of Rust's `Sum` and C's `parlcg_sum`. All zeros is empty.
class sum {
public:
    sum() = default;
    /// The sum of one term.
    PARLCG_INLINE explicit sum(double term) { *this += term; }

    PARLCG_INLINE sum& operator+=(detail::f64 term) {
        add(term, plain_add{});
        return *this;
    }

    PARLCG_LONG sum& operator+=(const sum& other) {
        merge(other, plain_add{});
        return *this;
    }

    PARLCG_LONG friend sum operator+(sum total, const sum& other) { return total += other; }
    PARLCG_LONG friend sum operator+(sum total, detail::f64 term) { return total += term; }
    PARLCG_LONG friend sum operator+(detail::f64 term, sum total) { return total += term; }

    /// As `+=`, on a sum that other threads add to.
    PARLCG_LONG void atomic_add(detail::f64 term) { add(term, shared_add{}); }
    PARLCG_LONG void atomic_add(const sum& other) { merge(other, shared_add{}); }

    PARLCG_INLINE uint64_t terms() const { return terms_; }

    /// The nearest double to the exact sum. Throws `sum_error` if a term or the sum is not finite.
    PARLCG_LONG double value() const {
        if (non_finite_terms_ != 0) {
            detail::refuse_with<sum_error>("%s", "a term of the sum is infinite or NaN");
        }
        const magnitude total(digits_);
        const detail::f64 size = total.rounded();
        if (!size.is_finite() || terms_ >= detail::sum_term_limit) {
            detail::refuse_with<sum_error>(
                "%s", "the sum is too large for a double, or has 2^62 terms or more");
        }
        return (total.is_negative ? -size : size).value();
    }

private:
    struct plain_add {
        template <class T>
        PARLCG_INLINE void operator()(T& total, T addend) const {
            total = total + addend;
        }
    };

    struct shared_add {
        PARLCG_INLINE void operator()(uint64_t& total, uint64_t addend) const {
            if (addend != 0) detail::fetch_add(total, addend);
        }
        PARLCG_INLINE void operator()(uint128& total, uint128 addend) const {
            detail::atomic_add(total, addend);
        }
    };

    /// The high word of a signed number.
    PARLCG_INLINE static uint128 carry_of(uint128 x) {
        return uint128::of_words(0 - (x.high >> 63), x.high);
    }

    /// The sum with its carries made, in units of the least subnormal number.
    struct magnitude {
        uint64_t words[detail::sum_digits + 1] = {};
        bool is_negative = false;

        PARLCG_LONG explicit magnitude(const uint128* digits) {
            carry(digits);
            is_negative = words[detail::sum_digits] >> 63 == 1;
            if (is_negative) carry(digits);
        }

        PARLCG_LONG void carry(const uint128* digits) {
            uint128 carried = 0;
            for (int place = 0; place < detail::sum_digits; ++place) {
                carried = is_negative ? carried - digits[place] : carried + digits[place];
                words[place] = carried.low;
                carried = carry_of(carried);
            }
            words[detail::sum_digits] = carried.low;
        }

        /// To the nearest, and to the even one of two as near.
        PARLCG_LONG detail::f64 rounded() const {
            int top = detail::sum_digits;
            while (top > 1 && words[top] == 0) --top;
            const uint128 leading = uint128::of_words(words[top], words[top - 1]);
            const int excess = detail::bit_width(leading >> (detail::fraction_bits<double> + 1));
            const uint64_t kept = (leading >> excess).low;
            const uint128 dropped = leading << (127 - excess) << 1;

            bool breaks_tie = kept % 2 == 1;
            for (int place = 0; place < top - 1; ++place) breaks_tie |= words[place] != 0;
            const bool rounds_up = (uint128(1) << 127) < (dropped | (breaks_tie ? 1 : 0));

            const int exponent = 64 * (top - 1) + excess;
            if (exponent >= 2046) return detail::f64::unbounded();
            return detail::f64::from_bits(
                (static_cast<uint64_t>(exponent) << detail::fraction_bits<double>)+kept +
                (rounds_up ? 1 : 0));
        }
    };

    template <class Add>
    PARLCG_INLINE void add(detail::f64 term, Add add_to) {
        add_to(terms_, uint64_t{1});
        if (!term.is_finite()) {
            add_to(non_finite_terms_, uint64_t{1});
            return;
        }
        const uint64_t size = term.abs().bits();
        const uint64_t exponent = size >> detail::fraction_bits<double>;
        const uint64_t position = exponent == 0 ? 0 : exponent - 1;
        const uint128 part = uint128(size - (position << detail::fraction_bits<double>))
                             << static_cast<int>(position % 64);
        const uint128 signed_part = size == term.bits() ? part : 0 - part;
        add_to(digits_[position / 64], uint128(signed_part.low));
        add_to(digits_[position / 64 + 1], carry_of(signed_part));
    }

    template <class Add>
    PARLCG_INLINE void merge(const sum& other, Add add_to) {
        for (int place = 0; place < detail::sum_digits; ++place) {
            add_to(digits_[place], other.digits_[place]);
        }
        add_to(terms_, other.terms_);
        add_to(non_finite_terms_, other.non_finite_terms_);
    }

    /// Signed, and 64 bits apart: the other 64 hold carries until the value is asked for.
    uint128 digits_[detail::sum_digits] = {};
    uint64_t terms_ = 0;
    uint64_t non_finite_terms_ = 0;
};

} // namespace parlcg

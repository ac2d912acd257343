// The checksum that `lcg-gen verify` prints. It adds up, so its parts may be taken in any order.
#pragma once

#include "detail/attempts.hpp"
#include "detail/whole_number.hpp"

#ifdef PARLCG_HAS_HOST
#include <string>
#endif

namespace parlcg {

/// Plain data. All zeros is the checksum of no values.
class checksum {
public:
    /// Counts `value` as the one at index `position` of its stream.
    template <class T>
    PARLCG_INLINE void add(detail::whole_number position, T value) {
        using detail::mix;
        const uint128 index = position.to_u128("the index");
        const uint64_t place = (index.low + 1) * detail::golden + mix(index.high);
        const uint128 bits = bits_of(value);
        const uint64_t low = mix(bits.low ^ mix(bits.high) ^ place);
        total_ = total_ + uint128::of_words(mix(low + place), low);
    }

    PARLCG_INLINE checksum& operator+=(const checksum& other) {
        total_ = total_ + other.total_;
        return *this;
    }

    /// As `+=`, on a checksum that other threads add to.
    PARLCG_LONG void atomic_add(const checksum& other) { detail::atomic_add(total_, other.total_); }

    PARLCG_INLINE uint128 value() const { return total_; }

#ifdef PARLCG_HAS_HOST
    /// As `lcg-gen` prints it.
    std::string hex() const {
        char digits[33];
        static_cast<void>(std::snprintf(digits, sizeof digits, "%016llx%016llx",
                                        static_cast<unsigned long long>(total_.high),
                                        static_cast<unsigned long long>(total_.low)));
        return digits;
    }
#endif

private:
    template <class T>
    PARLCG_INLINE static uint128 bits_of(T value) {
        if constexpr (detail::is_same<T, uint128>) {
            return value;
        } else {
            static_assert(detail::is_float<T> || detail::is_integer_value<T>,
                          "a stream holds floats, or integers of 32 bits or more");
            return detail::bit_cast<detail::bits_of<T>>(value);
        }
    }

    uint128 total_ = 0;
};

} // namespace parlcg

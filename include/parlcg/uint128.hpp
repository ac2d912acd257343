// A 128-bit unsigned integer for every compiler. Its arithmetic wraps.
#pragma once

#include "detail/traits.hpp"

namespace parlcg {

struct alignas(16) uint128 {
    uint64_t low, high;

    uint128() = default;
    PARLCG_INLINE constexpr uint128(uint64_t value) noexcept : low(value), high(0) {}

    PARLCG_INLINE static constexpr uint128 of_words(uint64_t high_word, uint64_t low_word) {
        uint128 number = low_word;
        number.high = high_word;
        return number;
    }

    PARLCG_INLINE friend constexpr bool operator==(uint128 a, uint128 b) {
        return a.low == b.low && a.high == b.high;
    }
    PARLCG_INLINE friend constexpr bool operator!=(uint128 a, uint128 b) { return !(a == b); }
    PARLCG_INLINE friend constexpr bool operator<(uint128 a, uint128 b) {
        return a.high != b.high ? a.high < b.high : a.low < b.low;
    }
    PARLCG_INLINE friend constexpr bool operator<=(uint128 a, uint128 b) { return !(b < a); }

    PARLCG_INLINE constexpr uint128 operator~() const { return of_words(~high, ~low); }
    PARLCG_INLINE friend constexpr uint128 operator&(uint128 a, uint128 b) {
        return of_words(a.high & b.high, a.low & b.low);
    }
    PARLCG_INLINE friend constexpr uint128 operator|(uint128 a, uint128 b) {
        return of_words(a.high | b.high, a.low | b.low);
    }

    /// By 0 to 127 places.
    PARLCG_INLINE constexpr uint128 operator<<(int places) const {
        if (places >= 64) return of_words(low << (places - 64), 0);
        return of_words(high << places | low >> 1 >> (63 - places), low << places);
    }
    PARLCG_INLINE constexpr uint128 operator>>(int places) const {
        if (places >= 64) return high >> (places - 64);
        return of_words(high >> places, low >> places | high << 1 << (63 - places));
    }

    PARLCG_INLINE friend constexpr uint128 operator-(uint128 a, uint128 b) { return ~(~a + b); }

#ifdef PARLCG_HAS_INT128
    // The compiler's own type gets the processor's carries.
    PARLCG_INLINE friend constexpr uint128 operator+(uint128 a, uint128 b) {
        return of_builtin(a.builtin() + b.builtin());
    }
    PARLCG_INLINE friend uint128 operator*(uint128 a, uint128 b) {
        return of_builtin(a.builtin() * b.builtin());
    }

    PARLCG_INLINE static constexpr uint128 of_builtin(detail::builtin_uint128 number) {
        return of_words(static_cast<uint64_t>(number >> 64), static_cast<uint64_t>(number));
    }
    PARLCG_INLINE constexpr detail::builtin_uint128 builtin() const {
        return detail::builtin_uint128{high} << 64 | low;
    }
#else
    PARLCG_INLINE friend constexpr uint128 operator+(uint128 a, uint128 b) {
        return of_words(a.high + b.high + (a.low + b.low < a.low ? 1 : 0), a.low + b.low);
    }
    PARLCG_INLINE friend uint128 operator*(uint128 a, uint128 b) {
        const uint64_t crossed = a.high * b.low + a.low * b.high;
        return of_words(detail::multiply_high(a.low, b.low) + crossed, a.low * b.low);
    }
#endif
};

namespace detail {

PARLCG_INLINE uint128 multiply_wide(uint64_t a, uint64_t b) { return uint128(a) * b; }

/// The bits up to and including the highest that is set.
PARLCG_INLINE constexpr int bit_width(uint128 x) {
    int bits = 0;
    for (; x != 0; x = x >> 1) ++bits;
    return bits;
}

/// The number whose lowest `bits` bits, from 1 to 128, are set.
PARLCG_INLINE constexpr uint128 ones(int bits) { return ~uint128(0) >> (128 - bits); }

/// The low bits of `x`, as a `T`.
template <class T>
PARLCG_INLINE constexpr T truncate(uint128 x) {
    if constexpr (is_same<T, uint128>) {
        return x;
    } else {
        return static_cast<T>(x.low);
    }
}

/// Exact once every thread has added: each carries its own overflow.
PARLCG_INLINE void atomic_add(uint128& shared, uint128 addend) {
    const uint64_t before = addend.low == 0 ? 0 : fetch_add(shared.low, addend.low);
    const uint64_t high = (addend + before).high;
    if (high != 0) fetch_add(shared.high, high);
}

} // namespace detail
} // namespace parlcg

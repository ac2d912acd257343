// Jump-ahead. A jump maps a state to a later one, and `first.then(second)` is a jump too.
#pragma once

#include "../uint128.hpp"

namespace parlcg::detail {

/// `jump`, made `times` times.
template <class Jump>
PARLCG_LONG Jump power(Jump jump, uint128 times) {
    Jump total = Jump::identity();
    for (; times != 0; times = times >> 1) {
        if (times.low % 2 == 1) total = total.then(jump);
        jump = jump.then(jump);
    }
    return total;
}

/// x → multiplier · x + increment, in the arithmetic of `Ring`.
template <class Ring>
struct affine {
    using residue = typename Ring::residue;
    residue multiplier, increment;

    PARLCG_INLINE static affine identity() { return {1, 0}; }

    PARLCG_INLINE residue operator()(residue x) const {
        return Ring::multiply_add(multiplier, x, increment);
    }
    PARLCG_INLINE affine then(const affine& next) const {
        return {Ring::multiply_add(next.multiplier, multiplier, 0), next(increment)};
    }
};

/// Modulo 2^64 or 2^128. A narrower state sits in the top bits, where it wraps by itself.
template <class Word>
struct wrapping {
    using residue = Word;

    PARLCG_INLINE static Word multiply_add(Word a, Word x, Word c) { return a * x + c; }
};

/// A count of steps, which for MRG32k3a may pass 2^128.
struct step_count {
    uint64_t high;
    uint128 low;

    /// The steps up to the end of run number `index`.
    PARLCG_INLINE static step_count through_run(uint64_t index, uint128 length) {
        const uint128 lower = multiply_wide(length.low, index) + length.low;
        const uint128 upper = multiply_wide(length.high, index) + length.high + lower.high;
        return {upper.high, uint128::of_words(upper.low, lower.low)};
    }

    PARLCG_INLINE bool operator<=(const step_count& other) const {
        return high != other.high ? high < other.high : low <= other.low;
    }
};

/// The length of the cycle that `state` comes to, which is a power of two.
template <class Word>
PARLCG_LONG step_count cycle_length(affine<wrapping<Word>> jump, Word state) {
    // An even multiplier shifts every state out, and ends on a constant.
    if (uint128(jump.multiplier).low % 2 == 0) return {0, 1};
    int doublings = 0;
    for (; jump(state) != state; ++doublings) jump = jump.then(jump);
    return doublings == 128 ? step_count{1, 0} : step_count{0, uint128(1) << doublings};
}

} // namespace parlcg::detail

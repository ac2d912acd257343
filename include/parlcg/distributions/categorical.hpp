// A weighted choice, straight from the weights.
#pragma once

#include "../detail/whole_number.hpp"
#include "../error.hpp"

namespace parlcg::detail::distributions {

/// The position of one of `count` weights, chosen in proportion to its size. It borrows them, so
/// they must not change while it is used. A draw reads them all.
template <class T = int64_t, class F = double>
class categorical {
    static_assert(is_integer_value<T>, "this distribution draws an integer of 32 or 64 bits");
    static_assert(is_float<F>, "the weights are float or double");

public:
    using input = uint64_t;

    PARLCG_LONG categorical(const F* weights, whole_number count) : weights_(weights) {
        const uint64_t size = count.to_u64("the number of weights");
        require(size <= uint64_t{1} << 30, "there are more than 2^30 weights");
        require(size == 0 || weights != nullptr, "the weights are null");
        count_ = static_cast<uint32_t>(size);
        // Weights order as their bits do, which no flag flushes to zero.
        uint64_t greatest = 0;
        for (uint32_t at = 0; at < count_; ++at) {
            const uint64_t bits = require_not_negative("a weight", weights[at]).abs().bits();
            greatest = bits > greatest ? bits : greatest;
        }
        require(greatest > 0, "at least one weight must be above 0");
        greatest_ = f64::from_bits(greatest);
        for (uint32_t at = 0; at < count_; ++at) total_ = total_ + share(at);
    }

    PARLCG_LONG T sample(input word) const {
        f64 so_far = 0.0;
        uint32_t passed = 0;
        for (uint32_t at = 0; at + 1 < count_; ++at) {
            so_far = so_far + share(at);
            const auto threshold = static_cast<uint64_t>((so_far / total_ * 0x1p63).value());
            passed += static_cast<uint32_t>(threshold <= word >> 1);
        }
        return static_cast<T>(passed);
    }

private:
    PARLCG_INLINE f64 share(uint32_t at) const { return f64(weights_[at]) / greatest_; }

    const F* weights_;
    uint32_t count_ = 0;
    f64 greatest_ = 0.0, total_ = 0.0;
};

} // namespace parlcg::detail::distributions

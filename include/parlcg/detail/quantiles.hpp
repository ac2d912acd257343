// The normal and exponential values of a word: one word each, with no rejection.
#pragma once

#include "../generated/normal_pieces.hpp"
#include "math.hpp"

namespace parlcg::detail {

PARLCG_INLINE f32 normal_piece(uint32_t index, f32 x) {
    const normal_piece_f32 piece = normal_pieces_f32()[index];
    return polynomial(x, piece.c0, piece.c1, piece.c2, piece.c3);
}

PARLCG_INLINE void swap_if(bool swaps, normal_pair_f64& a, normal_pair_f64& b) {
    const normal_pair_f64 first = swaps ? b : a;
    b = swaps ? a : b;
    a = first;
}

/// A GPU serves eight threads at once if they read different eighths of their cache lines. So a
/// line holds a piece twice, and each thread reads its four pairs in an order of its own.
PARLCG_INLINE f64 normal_piece(uint32_t index, f64 x) {
    const normal_pair_f64* pairs = normal_pieces_f64()[index].pairs;
    const uint32_t turn = thread_in_block() % 8;
    normal_pair_f64 a = pairs[turn];
    normal_pair_f64 b = pairs[turn ^ 1];
    normal_pair_f64 c = pairs[turn ^ 2];
    normal_pair_f64 d = pairs[turn ^ 3];
    swap_if((turn & 1) != 0, a, b);
    swap_if((turn & 1) != 0, c, d);
    swap_if((turn & 2) != 0, a, c);
    swap_if((turn & 2) != 0, b, d);
    return polynomial(x, a.even, a.odd, b.even, b.odd, c.even, c.odd, d.even, d.odd);
}

/// The word, as a signed float, is the distance from the nearer end. Its exponent and first
/// fraction bits choose a polynomial, and the other bits are that polynomial's argument.
template <class F>
PARLCG_INLINE real<F> normal_quantile(bits_of<F> word) {
    using R = real<F>;
    constexpr int within_bits = fraction_bits<F> - normal_piece_bits;
    constexpr auto within_mask = (bits_of<F>{1} << within_bits) - 1;
    constexpr auto centre = static_cast<uint32_t>(R::one_bits >> within_bits) +
                            static_cast<uint32_t>((width<F> - 1) << normal_piece_bits);
    constexpr double middle = 1.0 + 0.5 / (1 << normal_piece_bits);

    const auto tail = (R::from_signed(word) + 0.5).bits();
    const uint32_t index = centre - static_cast<uint32_t>((tail & ~R::sign_bit) >> within_bits);
    const R lower = normal_piece(index, R::from_bits((tail & within_mask) | R::one_bits) - middle);
    return R::from_bits(lower.bits() ^ (word & R::sign_bit));
}

/// The least word that is √½·2^w as a float. A tie goes to the even significand.
template <class F>
PARLCG_INLINE bits_of<F> least_rounding_to_root_half() {
    constexpr int dropped = width<F> - 1 - fraction_bits<F>;
    const auto root = bit_cast<bits_of<F>>(F(root_half));
    return (root << dropped | real<F>::sign_bit) - (1U << (dropped - 1)) + (root & 1);
}

/// -ln(1 - p), where p is the middle of the word's share of the unit interval.
template <class F>
PARLCG_INLINE real<F> exponential_quantile(bits_of<F> word) {
    using R = real<F>;
    using word_type = bits_of<F>;
    // Write 1 - p as (1 + f) / 2^halvings. If that needs no halving, f is -p, whose digits 1 - p
    // would lose. The choices are masks, since no processor could predict them.
    const word_type is_small = 0 - word_type{~word >= least_rounding_to_root_half<F>()};
    const word_type share = (R::from_unsigned(~word ^ is_small) + 0.5).bits() -
                            (word_type{width<F>} << fraction_bits<F>);
    const word_type halvings =
        (bit_cast<word_type>(F(2 * root_half)) - 1 - share) >> fraction_bits<F> & ~is_small;
    const word_type change = halvings << fraction_bits<F> | (R::sign_bit & is_small);
    const R f = R::from_bits(share + change) - R::from_bits(R::one_bits & ~is_small);
    return R::from_signed(halvings) * ln_2 - (f + f * f * logarithm_series(f));
}

} // namespace parlcg::detail

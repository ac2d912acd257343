//! The inverse of the normal distribution function, from polynomial pieces.
//!
//! Read as a signed integer and moved by ½, a word is its tail probability times ±2^w. As a float,
//! the exponent and first four fraction bits of that number select a piece, and the other bits are
//! the polynomial's argument. So no logarithm is needed.

use super::polynomial::{polynomial, table_for};
use super::tables::{NORMAL_F32, NORMAL_F64};
use crate::arithmetic::Word;
use crate::value::Real;

/// An octave of tail probability has 2^`PIECE_BITS` pieces. `tools/tables.py` must agree.
pub const PIECE_BITS: u32 = 4;

/// No quantile has this magnitude.
pub const REACH: f64 = 9.16;

/// The coefficients of every piece, one piece after another.
#[inline(always)]
pub fn pieces<F: Real>() -> &'static [F] {
    table_for(NORMAL_F32.0.as_flattened(), NORMAL_F64.0.as_flattened())
}

/// The coefficients that a piece has.
#[inline(always)]
pub fn terms<F: Real>() -> usize {
    if size_of::<F>() == size_of::<f32>() { NORMAL_F32.0[0].len() } else { NORMAL_F64.0[0].len() }
}

/// The bytes that a piece takes.
#[inline(always)]
pub fn piece_bytes<F: Real>() -> u32 {
    (terms::<F>() * size_of::<F>()) as u32
}

/// The piece at `index`, which comes from [`locate`].
#[inline(always)]
pub fn piece<F: Real>(index: u32) -> &'static [F] {
    let (pieces, terms) = (pieces::<F>(), terms::<F>());
    // The index is in range; saying so this way leaves no panic in a kernel.
    &pieces[(index as usize).min(pieces.len() / terms - 1) * terms..][..terms]
}

/// The index of the piece for `word`, and the argument of its polynomial.
///
/// Pieces count outwards from the centre. Piece 0 is for words whose tail rounds up to ½.
#[inline(always)]
pub fn locate<F: Real>(word: F::Bits) -> (u32, F) {
    let within_bits = F::FRACTION_BITS - PIECE_BITS;
    let all = !F::Bits::default();
    let tail = (F::from_signed(word) + F::from_f64(0.5)).to_word();
    let within = F::from_word(tail & !(all << within_bits) | F::from_f64(1.0).to_word());
    let middle = F::from_f64(1.0 + 0.5 / f64::from(1 << PIECE_BITS));
    (centre_prefix::<F>() - prefix::<F>(tail), within - middle)
}

/// The exponent and first fraction bits of a float.
#[inline(always)]
fn prefix<F: Real>(bits: F::Bits) -> u32 {
    u32::from_low((bits & !F::Bits::default() >> 1) >> (F::FRACTION_BITS - PIECE_BITS))
}

/// The prefix of piece 0. A piece's index is this less its prefix.
#[inline(always)]
pub fn centre_prefix<F: Real>() -> u32 {
    prefix::<F>(F::from_unsigned(!(!F::Bits::default() >> 1)).to_word())
}

/// The variate, from the value `lower` of the piece's polynomial, which is that of the lower tail.
#[inline(always)]
pub fn mirror<F: Real>(word: F::Bits, lower: F) -> F {
    let sign_bit = !(!F::Bits::default() >> 1);
    F::from_word(lower.to_word() ^ word & sign_bit)
}

/// Φ⁻¹((`word` + ½) / 2^w).
#[inline(always)]
pub fn quantile<F: Real>(word: F::Bits) -> F {
    let (index, x) = locate::<F>(word);
    #[cfg(target_arch = "nvptx64")]
    if size_of::<F>() == size_of::<f64>() {
        let piece = super::planes::piece(index);
        return mirror(word, polynomial(bytemuck::cast_slice(piece.as_flattened()), x));
    }
    mirror(word, polynomial(piece::<F>(index), x))
}

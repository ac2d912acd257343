//! The inverse of the normal distribution function, from polynomial pieces.
//!
//! Read as a signed integer and moved by ½, a word is its tail probability times ±2^w. As a float,
//! the exponent and first four fraction bits of that number select a piece, and the other bits are
//! the polynomial's argument. So no logarithm is needed.

pub use super::polynomial;
use super::shape::{Form, Scaled, Unit};
use super::{Distribution, Shaped};
use crate::arithmetic::Word;
use crate::value::Real;
use crate::{Float, ParameterError};

/// An octave of tail probability has 2^`PIECE_BITS` pieces. `tools/tables.py` must agree.
pub const PIECE_BITS: u32 = 4;

/// The normal distribution: mean + sd·Φ⁻¹(p), from one `u32` for `f32` and one `u64` for `f64`.
///
/// Φ⁻¹ is accurate to 4e-7 (`f32`) or 2e-15 (`f64`) of max(1, |z|), and reaches ±6.33 or ±9.15.
///
/// ```
/// use parlcg_core::{Normal, Pcg64Dxsm, prelude::*};
///
/// let height = Normal::new(170.0, 10.0)?;
/// let x: f64 = Pcg64Dxsm::seed_from_u64(1).draw(&height);
/// assert!((75.0..265.0).contains(&x));
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Normal<T: Float>(Scaled<T>);

impl<T: Float> Normal<T> {
    /// Mean 0 and standard deviation 1.
    #[inline]
    pub fn standard() -> Self {
        Self(Scaled::plain(Form::StandardNormal, Unit::Truncated))
    }

    /// The given mean and standard deviation.
    ///
    /// # Errors
    /// If either is not finite, if `sd` is negative, or if a value could overflow.
    pub fn new(mean: T, sd: T) -> Result<Self, ParameterError> {
        ParameterError::check_finite("the mean", mean)?;
        ParameterError::check_finite("the standard deviation", sd)?;
        if sd.to_f64() < 0.0 {
            return Err(ParameterError::Negative("the standard deviation", sd.to_f64()));
        }
        let standard = Self::standard();
        if (mean, sd) == (standard.0.offset, standard.0.scale) {
            return Ok(standard);
        }
        let shape = Scaled { form: Form::Normal, offset: mean, scale: sd, ..standard.0 };
        shape.bound().is_finite().then_some(Self(shape)).ok_or(ParameterError::Overflow(T::TYPE))
    }
}

impl<T: Float> Distribution for Normal<T> {
    type Value = T;
}

impl<T: Float> Shaped<T> for Normal<T> {
    type Shape = Scaled<T>;

    #[inline(always)]
    fn shape(&self, _: Unit) -> Scaled<T> {
        // Spelt out, so that the compiler sees that no other form can occur.
        let form = if self.0.form == Form::Normal { Form::Normal } else { Form::StandardNormal };
        Scaled { form, ..self.0 }
    }
}

/// Where the table is read from. A GPU keeps a copy in shared memory.
pub trait Pieces {
    /// The piece at `index`, which comes from [`locate`].
    fn get<F: Real>(&self, index: u32) -> F::Piece;
}

/// The table in the program's own data.
pub struct StaticPieces;

impl Pieces for StaticPieces {
    #[inline(always)]
    fn get<F: Real>(&self, index: u32) -> F::Piece {
        let pieces = F::normal_pieces();
        // The index is in range; saying so this way leaves no panic in a kernel.
        pieces[(index as usize).min(pieces.len() - 1)]
    }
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
    (centre_key::<F>() - key::<F>(tail), within - middle)
}

/// The exponent and first fraction bits of a float.
#[inline(always)]
fn key<F: Real>(bits: F::Bits) -> u32 {
    u32::from_low((bits & !F::Bits::default() >> 1) >> (F::FRACTION_BITS - PIECE_BITS))
}

/// The key of piece 0. A piece's index is this less its key.
#[inline(always)]
pub fn centre_key<F: Real>() -> u32 {
    key::<F>(F::from_unsigned(!(!F::Bits::default() >> 1)).to_word())
}

/// The variate, from the value `lower` of the piece's polynomial, which is that of the lower tail.
#[inline(always)]
pub fn mirror<F: Real>(word: F::Bits, lower: F) -> F {
    let sign_bit = !(!F::Bits::default() >> 1);
    F::from_word(lower.to_word() ^ word & sign_bit)
}

/// Φ⁻¹((`word` + ½) / 2^w).
#[inline(always)]
pub fn quantile<F: Real>(word: F::Bits, pieces: &impl Pieces) -> F {
    let (index, x) = locate::<F>(word);
    mirror(word, polynomial(pieces.get::<F>(index).as_ref(), x))
}

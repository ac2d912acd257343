//! Floats in the unit interval.

use crate::arithmetic::{Word, power_of_two};
use crate::choice::choice;
use crate::value::Real;

choice! {
    /// How a generator's word becomes a float in [0, 1).
    pub enum Unit {
        /// As many of its top bits as the float holds. Every `f32` is made so.
        Truncated,
        /// Likewise, but never zero, as in MCNP.
        Positive,
        /// The nearest float, which can be 1, as in OpenMC.
        Rounded,
        /// The word already has the bits of the float.
        Given,
    }
}

impl Unit {
    /// The float for `word`, from a generator that makes its `f64` in this way.
    #[inline(always)]
    pub fn of<F: Real>(self, word: F::Bits) -> F {
        let digits = F::FRACTION_BITS + 1;
        let top = word >> (F::Bits::BITS - digits);
        let scale = |bits: u32| F::from_f64(power_of_two(-(bits as i32)));
        match if F::Bits::BITS == 64 { self } else { Self::Truncated } {
            Self::Truncated => F::from_signed(top) * scale(digits),
            Self::Positive => F::from_signed(top.max(1.into())) * scale(digits),
            Self::Rounded => F::from_unsigned(word) * scale(F::Bits::BITS),
            Self::Given => F::from_word(word),
        }
    }
}

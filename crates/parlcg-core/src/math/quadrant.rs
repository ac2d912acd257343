//! An angle as a count of quarter turns, and what is left.

use core::f64::consts::FRAC_2_PI;

use super::bits::{magnitude, rounder};
use super::polynomial::table_for;
use super::tables::{HALF_PI_PARTS_F32, HALF_PI_PARTS_F64, TWO_OVER_PI};
use crate::arithmetic::{Word, power_of_two};
use crate::value::{Real, Repr};

/// π/2 in units of 2^-63.
pub const HALF_PI_WORD: u64 = 0xC90F_DAA2_2168_C235;

/// For `f32` and `f64`, the angles below which a count of quadrants has 8 bits and 20.
pub const NEAR_ANGLES: [f64; 2] = [400.0, 1_600_000.0];

/// `quadrant`·π/2 + `rest`, apart from whole turns. The rest is within about π/4.
#[derive(Clone, Copy)]
pub struct Angle<F: Real> {
    /// Only its last two bits count.
    pub quadrant: F::Bits,
    pub rest: F,
}

/// Whether `x` has so few quadrants that their products with the parts of π/2 are exact.
#[inline(always)]
pub fn is_near<F: Real>(x: F) -> bool {
    magnitude(x) < F::from_f64(NEAR_ANGLES[size_of::<F>() / 8]).to_word()
}

impl<F: Real> Angle<F> {
    /// By Cody and Waite's method, for an `x` that [`is_near`].
    #[inline(always)]
    pub fn near(x: F) -> Self {
        let rounded = x * F::from_f64(FRAC_2_PI) + rounder();
        let (k, parts) =
            (rounded - rounder(), table_for::<F>(&HALF_PI_PARTS_F32, &HALF_PI_PARTS_F64));
        // What each difference rounds off is kept, so that the rest is rounded only once.
        let first = x - k * parts[0];
        let second = first - k * parts[1];
        let third = second - k * parts[2];
        let rounded_off = (first - second - k * parts[1]) + (second - third - k * parts[2]);
        Self { quadrant: rounded.to_word(), rest: third + (rounded_off - k * parts[3]) }
    }

    /// The same angle, rounded to `F`.
    #[inline(always)]
    pub fn narrowed(Angle { quadrant, rest }: Angle<f64>) -> Self {
        Self { quadrant: Word::from_low(quadrant), rest: F::from_f64(rest) }
    }
}

impl Angle<f64> {
    /// By Payne and Hanek's method, for a finite `x` of 2^20 or more.
    #[inline(always)]
    pub fn far(x: f64) -> Self {
        // x is its significand times 2^(exponent - 1075). Bits of 2/π before these 192 add whole turns.
        let (significand, start) =
            (x.to_bits() << 11 | 1 << 63, (x.to_bits() >> 52) as usize - 1024);
        let word = |place: usize| {
            let at = (start / 64 + place).min(TWO_OVER_PI.len() - 2);
            let pair = u128::from(TWO_OVER_PI[at]) << 64 | u128::from(TWO_OVER_PI[at + 1]);
            u128::from((pair << (start % 64) >> 64) as u64) * u128::from(significand)
        };
        let turns = (word(0) << 64).wrapping_add(word(1)).wrapping_add(word(2) >> 64);

        // No float is within 2^-62 quadrants of a whole number, so the fraction keeps 64 bits.
        let fraction = (turns << 2) as i128;
        let zeros = fraction.unsigned_abs().leading_zeros();
        let leading = (fraction.unsigned_abs() << zeros >> 64) * u128::from(HALF_PI_WORD);
        let size = ((leading >> 64) as u64).to_f64() * power_of_two(-63 - zeros as i32);
        let quadrant = (turns.wrapping_add(1 << 125) >> 126) as u64;
        Self { quadrant, rest: if fraction < 0 { -size } else { size } }
    }
}

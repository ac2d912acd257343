//! Moduli 2^1 to 2^64.

use super::field::Field;
use super::{Definition, Family, Reading};
use crate::Lcg;
use crate::arithmetic::{Affine, Congruence, Word, Wrapping};
use crate::choice::choice;

choice! {
    /// How states of up to 64 bits become words.
    pub enum Binary64Rule {
        /// The bits that the generator's own output has.
        Native,
        /// The top bits of one state.
        Top,
        /// The digits of two states, high first.
        TwoDigits,
        /// The digits of as many states as the word needs, high first.
        Digits,
        /// Java's `nextLong`, whose signed low half borrows from the high half.
        JavaLong,
        /// Java's `nextDouble`: 26 bits of one state and 27 of the next.
        JavaDouble,
        /// PCG's XSH RR permutation to 32 bits.
        XshRr,
        /// Two of those, low first.
        XshRrTwice,
        /// PCG's RXS M XS permutation of 64 bits.
        RxsMXs,
    }
}

/// An LCG modulo a power of two up to 2^64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Binary64 {
    recurrence: Congruence<Wrapping<u64>>,
    native: Field<u64>,
    /// What one state gives to a word made of several: all its bits, but at most the top 32.
    digit_bits: u32,
}

impl Binary64 {
    /// `lcg` with no output permutation.
    #[inline(always)]
    pub(crate) const fn define(lcg: Lcg) -> Definition<Self> {
        let bits = lcg.state_bits();
        let (high, low) = lcg.native_bits();
        let increment = (lcg.increment() as u64) << (64 - bits);
        let family = Self {
            recurrence: Congruence {
                step: Affine { multiplier: lcg.multiplier() as u64, increment },
                ring: Wrapping::new(bits),
            },
            native: Field { mask: u64::MAX >> (63 - (high - low)), shift: 64 - bits + low },
            digit_bits: if bits < 32 { bits } else { 32 },
        };
        let native = Reading::new(Binary64Rule::Native, 1);
        Definition {
            u32: family.spanning(32, bits),
            u64: family.spanning(64, bits),
            native,
            ..Definition::reading_all(family, lcg.native_type(), Binary64Rule::Top)
        }
    }

    /// The reading that fills `width` bits from states of `bits` bits.
    #[inline(always)]
    const fn spanning(&self, width: u32, bits: u32) -> Reading<Binary64Rule> {
        match width.div_ceil(self.digit_bits) {
            _ if bits >= width => Reading::new(Binary64Rule::Top, 1),
            2 => Reading::new(Binary64Rule::TwoDigits, 2),
            steps => Reading::new(Binary64Rule::Digits, steps),
        }
    }
}

impl Family for Binary64 {
    const NAME: &'static str = "binary64";
    type Recurrence = Congruence<Wrapping<u64>>;
    type Rule = Binary64Rule;

    #[inline(always)]
    fn recurrence(&self) -> &Self::Recurrence {
        &self.recurrence
    }

    #[inline(always)]
    fn word<W: Word>(&self, reading: Reading<Self::Rule>, mut next: impl FnMut() -> u64) -> W {
        const HIGH_HALF: u64 = u64::MAX << 32;
        let x = next();
        match reading.rule {
            Binary64Rule::Native => W::from_low(self.native.of(x)),
            Binary64Rule::Top => W::from_high(x),
            Binary64Rule::TwoDigits => W::from_high(x & HIGH_HALF | next() >> self.digit_bits),
            Binary64Rule::Digits => {
                let mut word = x;
                for digit in 1..reading.steps {
                    word |= next() >> (digit * self.digit_bits);
                }
                W::from_high(word)
            }
            Binary64Rule::JavaLong => {
                W::from_low((x & HIGH_HALF).wrapping_add_signed(next() as i64 >> 32))
            }
            Binary64Rule::JavaDouble => W::from_high(x >> 38 << 38 | next() >> 26),
            Binary64Rule::XshRr => W::from_low(xsh_rr(x)),
            Binary64Rule::XshRrTwice => {
                W::from_low(u64::from(xsh_rr(x)) | u64::from(xsh_rr(next())) << 32)
            }
            Binary64Rule::RxsMXs => W::from_high(rxs_m_xs(x)),
        }
    }
}

#[inline(always)]
fn xsh_rr(x: u64) -> u32 {
    (((x ^ x >> 18) >> 27) as u32).rotate_right((x >> 59) as u32)
}

#[inline(always)]
fn rxs_m_xs(x: u64) -> u64 {
    let mixed = (x ^ x >> (5 + (x >> 59))).wrapping_mul(12_605_985_483_714_917_081);
    mixed ^ mixed >> 43
}

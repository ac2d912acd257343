//! Moduli 2^65 to 2^128.

use super::field::Field;
use super::{Definition, Family, Reading};
use crate::Lcg;
use crate::arithmetic::{Affine, Congruence, Quarter, Word, Wrapping};
use crate::choice::choice;

/// The multiplier of the DXSM permutation, which is also that of `pcg64dxsm`'s step.
pub const DXSM_MULTIPLIER: u64 = 0xDA94_2042_E4DD_58B5;
/// The multiplier of `pcg64`, the only generator whose rule is XSL RR.
pub const XSL_RR_MULTIPLIER: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;

const DXSM: Quarter = Quarter::of(DXSM_MULTIPLIER as u128);
const XSL_RR: Quarter = Quarter::of(XSL_RR_MULTIPLIER);

/// For those two generators, the jump for each byte of a number of steps and each of its values.
pub type StepJumps = [[[u128; 256]; 4]; 2];

/// The one such table.
pub static STEP_JUMPS: StepJumps = [DXSM.table(1), XSL_RR.table(1)];

choice! {
    /// How a state of up to 128 bits becomes a word.
    pub enum Binary128Rule {
        /// The bits that the generator's own output has.
        Native,
        /// The top bits.
        Top,
        /// PCG's XSL RR permutation to 64 bits.
        XslRr,
        /// PCG's DXSM permutation to 64 bits.
        Dxsm,
    }
}

/// An LCG modulo a power of two above 2^64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Binary128 {
    recurrence: Congruence<Wrapping<u128>>,
    native: Field<u128>,
}

impl Binary128 {
    /// `lcg` with no output permutation.
    #[inline(always)]
    pub(crate) const fn define(lcg: Lcg) -> Definition<Self> {
        let bits = lcg.state_bits();
        let (high, low) = lcg.native_bits();
        let increment = lcg.increment() << (128 - bits);
        let family = Self {
            recurrence: Congruence {
                step: Affine { multiplier: lcg.multiplier(), increment },
                ring: Wrapping::new(bits),
            },
            native: Field { mask: u128::MAX >> (127 - (high - low)), shift: 128 - bits + low },
        };
        Definition {
            native: Reading::new(Binary128Rule::Native, 1),
            ..Definition::reading_all(family, lcg.native_type(), Binary128Rule::Top)
        }
    }
}

impl Family for Binary128 {
    const NAME: &'static str = "binary128";
    type Recurrence = Congruence<Wrapping<u128>>;
    type Rule = Binary128Rule;

    #[inline(always)]
    fn recurrence(&self) -> &Self::Recurrence {
        &self.recurrence
    }

    #[inline(always)]
    fn word<W: Word>(&self, reading: Reading<Self::Rule>, mut next: impl FnMut() -> u128) -> W {
        let x = next();
        let (high, low) = ((x >> 64) as u64, x as u64);
        match reading.rule {
            Binary128Rule::Native => W::from_low(self.native.of(x)),
            Binary128Rule::Top => W::from_high(high),
            Binary128Rule::XslRr => W::from_low((high ^ low).rotate_right((high >> 58) as u32)),
            Binary128Rule::Dxsm => {
                let mixed = (high ^ high >> 32).wrapping_mul(DXSM_MULTIPLIER);
                W::from_low((mixed ^ mixed >> 48).wrapping_mul(low | 1))
            }
        }
    }

    #[inline(always)]
    fn knowing(mut self, rule: Self::Rule) -> Self {
        if rule == Binary128Rule::Dxsm {
            // It has only 64 bits, which spares a step a third of its multiplications.
            self.recurrence.step.multiplier = DXSM_MULTIPLIER.into();
        }
        self
    }

    #[inline(always)]
    fn skip(&self, rule: Self::Rule, table: &StepJumps, steps: u32, state: u128) -> Option<u128> {
        let (generator, inverse) = match rule {
            Binary128Rule::Dxsm => (0, const { DXSM.inverse() }),
            Binary128Rule::XslRr => (1, const { XSL_RR.inverse() }),
            Binary128Rule::Native | Binary128Rule::Top => return None,
        };
        let origin = self.recurrence.step.increment.wrapping_mul(inverse);
        let jump = |state, place: usize| {
            let entry = table[generator][place][(steps >> (8 * place)) as u8 as usize];
            Quarter::jump(entry, origin, state)
        };
        Some(jump(jump(jump(jump(state, 0), 1), 2), 3))
    }

    #[inline(always)]
    fn splits_in_halves(rule: Self::Rule) -> bool {
        matches!(rule, Binary128Rule::XslRr | Binary128Rule::Dxsm)
    }

    #[inline(always)]
    fn fills_128_bits(rule: Self::Rule) -> bool {
        rule == Binary128Rule::Native
    }
}

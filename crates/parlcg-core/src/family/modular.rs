//! Moduli that are not powers of two.

use super::{Definition, Family, Reading, mersenne};
use crate::Lcg;
use crate::arithmetic::{Affine, Congruence, Divisor, Limb, Ring, Word, power_of_two};
use crate::choice::choice;
use crate::unit::Unit;

choice! {
    /// How residues become words.
    pub enum ModularRule {
        /// x itself.
        Native,
        /// The leading bits of x/m.
        Fraction,
        /// The leading bits of x₁/m + x₂/m² + …
        Digits,
        /// The bits of the `f64` nearest to x/m.
        Quotient,
        /// The same as `Digits`, where m is 2^31 - 1.
        MersenneDigits,
    }
}

/// An LCG whose modulus fits in `L`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Modular<L: Limb> {
    recurrence: Congruence<Divisor<L>>,
    /// m^(n-1), for the n digits of a `u32`.
    leading_32: Divisor<u64>,
    /// m^(n-1), for the n digits of a `u64`.
    leading_64: Divisor<u64>,
}

/// Moduli below 2^32.
pub type Modular32 = Modular<u32>;
/// Moduli below 2^64.
pub type Modular64 = Modular<u64>;

/// The reading with the fewest n digits such that mⁿ ≥ 2^`width`, and m^(n-1).
const fn spanning(width: u32, modulus: u128) -> (Reading<ModularRule>, Divisor<u64>) {
    let (mut steps, mut leading) = (1, 1);
    while leading * modulus < 1 << width {
        leading *= modulus;
        steps += 1;
    }
    let rule = match steps {
        1 => ModularRule::Fraction,
        _ if modulus == mersenne::MODULUS as u128 => ModularRule::MersenneDigits,
        _ => ModularRule::Digits,
    };
    (Reading::new(rule, steps), Divisor::<u64>::new(leading as u64))
}

impl<L: Limb> Modular<L> {
    #[inline(always)]
    fn read<W: Word>(&self, reading: Reading<ModularRule>, mut next: impl FnMut() -> L) -> W {
        let ring = &self.recurrence.ring;
        let mut x = next();
        match reading.rule {
            ModularRule::Native => W::from_low(x >> ring.shift()),
            ModularRule::Fraction => W::from_high(ring.fraction(x)),
            ModularRule::Digits => {
                // All digits but the last fit in one word, so any n takes two divisions.
                let mut leading = 0;
                for _ in 1..reading.steps {
                    let digit = u64::from_low(x >> ring.shift());
                    leading = leading * u64::from_low(ring.get()) + digit;
                    x = next();
                }
                let scale = if W::BITS == 32 { &self.leading_32 } else { &self.leading_64 };
                let aligned = (u128::from(leading) << 64 | u128::from(ring.fraction(x)))
                    << (scale.shift() % 64);
                W::from_high(scale.div_rem((aligned >> 64) as u64, aligned as u64).0)
            }
            ModularRule::MersenneDigits => {
                let digit = |x: L| u32::from_low(x >> 1);
                let (first, second) = (digit(x), digit(next()));
                match W::BITS {
                    32 => W::from_low(mersenne::fraction_32(first, second)),
                    _ => W::from_high(mersenne::fraction_64(first, second, digit(next()))),
                }
            }
            ModularRule::Quotient => {
                // Scaled up, a small x still yields 62 bits of quotient. Setting the lowest stands
                // for those cut off: x/m is never exactly halfway between two floats.
                let shift = x.leading_zeros().saturating_sub(1);
                let quotient = ring.fraction(x << shift) | u64::from(x != 0.into());
                W::from_low((quotient as f64 * power_of_two(-64 - shift as i32)).to_bits())
            }
        }
    }
}

macro_rules! impl_modular {
    ($family:ident, $limb:ty, $name:literal) => {
        impl $family {
            pub(crate) const fn define(lcg: Lcg) -> Definition<Self> {
                let modulus = lcg.largest_state() + 1;
                let shift = (modulus as $limb).leading_zeros();
                let step = Affine {
                    multiplier: lcg.multiplier() as $limb,
                    increment: (lcg.increment() as $limb) << shift,
                };
                let recurrence = Congruence { step, ring: Divisor::<$limb>::new(modulus as $limb) };
                let (u32, leading_32) = spanning(32, modulus);
                let (u64, leading_64) = spanning(64, modulus);
                let family = Self { recurrence, leading_32, leading_64 };
                let truncating = Definition {
                    native: Reading::new(ModularRule::Native, 1),
                    u32,
                    u64,
                    ..Definition::reading_all(family, lcg.native_type(), ModularRule::Fraction)
                };
                if modulus > 1 << f64::MANTISSA_DIGITS {
                    // Here the nearest float to x/m could be 1.
                    return truncating;
                }
                let f64 = Reading::new(ModularRule::Quotient, 1);
                Definition { f64, f64_unit: Unit::Given, ..truncating }
            }
        }

        impl Family for $family {
            const NAME: &'static str = $name;
            type Recurrence = Congruence<Divisor<$limb>>;
            type Rule = ModularRule;

            #[inline(always)]
            fn recurrence(&self) -> &Self::Recurrence {
                &self.recurrence
            }

            #[inline(always)]
            fn word<W: Word>(
                &self,
                reading: Reading<ModularRule>,
                next: impl FnMut() -> $limb,
            ) -> W {
                self.read(reading, next)
            }

            #[inline(always)]
            fn knowing(mut self, rule: ModularRule) -> Self {
                if rule == ModularRule::MersenneDigits {
                    // The products in a division by it then become shifts.
                    self.recurrence.ring =
                        const { Divisor::<$limb>::new(mersenne::MODULUS as $limb) };
                }
                self
            }
        }
    };
}
impl_modular!(Modular32, u32, "modular32");
impl_modular!(Modular64, u64, "modular64");

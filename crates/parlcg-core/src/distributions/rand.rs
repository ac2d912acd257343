//! Values from any of `rand`'s generators.

use rand::Rng;

use super::sampler::{Plain, Sampler};
use crate::arithmetic::Word;
use crate::unit::Unit;

/// What `draw` gives, but for the generators that have a rule of their own for floats in [0, 1).
#[inline(always)]
pub fn sample<S: Sampler>(sampler: &S, table: &[u64], rng: &mut (impl Rng + ?Sized)) -> S::Value {
    let word: u128 = match S::Word::BITS {
        32 => rng.next_u32().into(),
        64 => rng.next_u64().into(),
        _ => u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64()),
    };
    sampler.sample(Word::from_low(word), &Plain(Unit::Truncated, table))
}

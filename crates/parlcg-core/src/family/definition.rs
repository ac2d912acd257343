//! A generator apart from its state: a family, and the rule for each of its outputs.

use super::rules::{Family, Reading, StateOf};
use crate::ValueType;
use crate::arithmetic::{Recurrence, Word};
use crate::unit::Unit;

/// Which of a generator's outputs a word comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// The original program's own integer.
    Native,
    /// 32 uniform bits.
    U32,
    /// 64 uniform bits.
    U64,
    /// The word behind an `f32` in [0, 1).
    F32,
    /// The word behind an `f64` in [0, 1).
    F64,
}

/// Everything about a generator but its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Definition<F: Family> {
    pub family: F,
    /// The steps from a stored state to the one that its next output is read from.
    pub lead: u32,
    pub native_type: ValueType,
    pub f64_unit: Unit,
    pub native: Reading<F::Rule>,
    pub u32: Reading<F::Rule>,
    pub u64: Reading<F::Rule>,
    pub f32: Reading<F::Rule>,
    pub f64: Reading<F::Rule>,
}

impl<F: Family> Definition<F> {
    /// A generator that steps once and then reads every type by `rule`.
    #[inline(always)]
    pub(crate) const fn reading_all(family: F, native_type: ValueType, rule: F::Rule) -> Self {
        let reading = Reading::new(rule, 1);
        Self {
            family,
            lead: 1,
            native_type,
            f64_unit: Unit::Truncated,
            native: reading,
            u32: reading,
            u64: reading,
            f32: reading,
            f64: reading,
        }
    }

    #[inline(always)]
    pub fn reading(&self, output: Output) -> Reading<F::Rule> {
        match output {
            Output::Native => self.native,
            Output::U32 => self.u32,
            Output::U64 => self.u64,
            Output::F32 => self.f32,
            Output::F64 => self.f64,
        }
    }

    /// The state that the next output of `stored` is read from.
    #[inline(always)]
    pub fn ahead(&self, stored: StateOf<F>) -> StateOf<F> {
        (0..self.lead).fold(stored, |state, _| self.family.recurrence().step(state))
    }

    /// The steps that a `W` of `output` takes.
    #[inline(always)]
    pub fn steps_of<W: Word>(&self, output: Output) -> u32 {
        let reading = self.reading(output);
        reading.steps * words_in::<F, W>(reading)
    }

    /// Reads a word and moves the stored state past it.
    #[inline(always)]
    pub fn next_word<W: Word>(&self, output: Output, stored: &mut StateOf<F>) -> W {
        read_word(&self.family, self.reading(output), || {
            let state = self.ahead(*stored);
            *stored = self.family.recurrence().step(*stored);
            state
        })
    }
}

/// The words of a reading that a `W` takes: two, where 128 bits are made of 64-bit words.
#[inline(always)]
pub fn words_in<F: Family, W: Word>(reading: Reading<F::Rule>) -> u32 {
    if W::BITS == 128 && !F::fills_128_bits(reading.rule) { 2 } else { 1 }
}

/// Reads a word of any width from the states that `next` supplies.
#[inline(always)]
pub fn read_word<F: Family, W: Word>(
    family: &F,
    reading: Reading<F::Rule>,
    mut next: impl FnMut() -> StateOf<F>,
) -> W {
    if words_in::<F, W>(reading) == 1 {
        return family.word(reading, next);
    }
    let high: u64 = family.word(reading, &mut next);
    let low: u64 = family.word(reading, &mut next);
    W::from_low(u128::from(high) << 64 | u128::from(low))
}

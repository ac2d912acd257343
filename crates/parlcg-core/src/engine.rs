//! A generator as data: a family, the rule for each type of value, and a state.

use crate::ValueType;
use crate::arithmetic::{Recurrence, Word};
use crate::distributions::shape::Unit;
use crate::family::{
    AnyJump, Binary64, Binary128, Family, Modular32, Modular64, Mrg, Reading, Sequence, StateOf,
};

/// Which of a generator's outputs a word comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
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
    pub fn reading(&self, kind: Kind) -> Reading<F::Rule> {
        match kind {
            Kind::Native => self.native,
            Kind::U32 => self.u32,
            Kind::U64 => self.u64,
            Kind::F32 => self.f32,
            Kind::F64 => self.f64,
        }
    }

    /// The state that the next output of `stored` is read from.
    #[inline(always)]
    pub fn ahead(&self, stored: StateOf<F>) -> StateOf<F> {
        (0..self.lead).fold(stored, |state, _| self.family.recurrence().step(state))
    }

    /// The steps that a `W` of `kind` takes.
    #[inline(always)]
    pub fn steps_of<W: Word>(&self, kind: Kind) -> u32 {
        let reading = self.reading(kind);
        reading.steps * words_in::<F, W>(reading)
    }

    /// Reads a word and moves the stored state past it.
    #[inline(always)]
    pub fn next_word<W: Word>(&self, kind: Kind, stored: &mut StateOf<F>) -> W {
        read_word(&self.family, self.reading(kind), || {
            let state = self.ahead(*stored);
            *stored = self.family.recurrence().step(*stored);
            state
        })
    }
}

/// The words of a reading that a `W` takes: two, where 128 bits are made of 64-bit words.
#[inline(always)]
fn words_in<F: Family, W: Word>(reading: Reading<F::Rule>) -> u32 {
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

/// A generator at some point of its sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Engine<F: Family> {
    /// What the generator is.
    pub definition: Definition<F>,
    /// Where it stands.
    pub state: StateOf<F>,
}

impl<F: Family> Engine<F> {
    /// The jump by one step.
    #[inline]
    pub(crate) fn one_step(&self) -> AnyJump {
        F::Recurrence::erase_jump(self.recurrence().one_step())
    }

    /// The state after taking `jump` `times` times.
    #[inline]
    pub(crate) fn leapt(&self, jump: &AnyJump, times: u128) -> StateOf<F> {
        self.recurrence().repeat(&F::Recurrence::recover_jump(jump), times, self.state)
    }

    pub(crate) fn jump_of(&self, steps: u128) -> AnyJump {
        F::Recurrence::erase_jump(self.recurrence().power(&self.recurrence().one_step(), steps))
    }

    pub(crate) fn step_back(&self) -> Option<AnyJump> {
        self.recurrence().step_back().map(F::Recurrence::erase_jump)
    }

    #[inline(always)]
    pub(crate) fn recurrence(&self) -> &F::Recurrence {
        self.definition.family.recurrence()
    }
}

/// An engine of any family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs, reason = "each variant is named for its family")]
pub enum AnyEngine {
    Binary64(Engine<Binary64>),
    Binary128(Engine<Binary128>),
    Modular32(Engine<Modular32>),
    Modular64(Engine<Modular64>),
    Mrg(Engine<Mrg>),
}

/// Evaluates `$body` with the [`Engine`] inside an [`AnyEngine`], whatever its family.
#[doc(hidden)]
#[macro_export]
macro_rules! with_engine {
    ($any:expr, $engine:ident => $body:expr) => {
        match $any {
            $crate::internal::AnyEngine::Binary64($engine) => $body,
            $crate::internal::AnyEngine::Binary128($engine) => $body,
            $crate::internal::AnyEngine::Modular32($engine) => $body,
            $crate::internal::AnyEngine::Modular64($engine) => $body,
            $crate::internal::AnyEngine::Mrg($engine) => $body,
        }
    };
}

/// A number of steps that may exceed 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The bits from 128 up.
    pub high: u128,
    /// The low 128 bits.
    pub low: u128,
}

impl From<u128> for Period {
    fn from(low: u128) -> Self {
        Self { high: 0, low }
    }
}

impl Period {
    pub(crate) fn power_of_two(exponent: u32) -> Self {
        1u128.checked_shl(exponent).map_or(Self { high: 1, low: 0 }, Self::from)
    }

    /// The product of two numbers below 2^96.
    pub(crate) fn product(a: u128, b: u128) -> Self {
        let split = |x: u128| (x >> 64, u128::from(x as u64));
        let ((a_high, a_low), (b_high, b_low)) = (split(a), split(b));
        let middle = a_high * b_low + a_low * b_high + ((a_low * b_low) >> 64);
        Self { high: a_high * b_high + (middle >> 64), low: a.wrapping_mul(b) }
    }

    /// How many whole runs of `length` steps fit, up to `u128::MAX`.
    pub(crate) fn runs_of(self, length: u128) -> u128 {
        if self.high >= length {
            return u128::MAX;
        }
        let (mut quotient, mut remainder) = (0, self.high);
        for bit in (0..128).rev() {
            let overflows = remainder >> 127 == 1;
            remainder = remainder << 1 | self.low >> bit & 1;
            if overflows || remainder >= length {
                remainder = remainder.wrapping_sub(length);
                quotient |= 1 << bit;
            }
        }
        quotient
    }
}

//! What a family is.

use super::binary128::StepJumps;
use super::sequence::Sequence;
use crate::arithmetic::{Recurrence, Word};
use crate::choice::Choice;

/// A recurrence, with the rules that turn its states into words.
pub trait Family: Eq + Copy + core::fmt::Debug + Send + Sync + 'static {
    /// The name that the family's kernels carry.
    const NAME: &'static str;

    /// The arithmetic of a step.
    type Recurrence: Sequence;
    /// The ways to read a word.
    type Rule: Choice;

    /// The arithmetic of a step.
    fn recurrence(&self) -> &Self::Recurrence;

    /// Reads one word, calling `next` for each of the `reading.steps` states that it takes.
    fn word<W: Word>(&self, reading: Reading<Self::Rule>, next: impl FnMut() -> StateOf<Self>)
    -> W;

    /// The same recurrence, with any parameter that `rule` implies spelt out for the compiler.
    #[inline(always)]
    fn knowing(self, _rule: Self::Rule) -> Self {
        self
    }

    /// The state after `steps`, if `rule` implies a multiplier that `table` has.
    #[inline(always)]
    fn skip(
        &self,
        _rule: Self::Rule,
        _table: &StepJumps,
        _steps: u32,
        _state: StateOf<Self>,
    ) -> Option<StateOf<Self>> {
        None
    }

    /// Whether a stream of `u32` uses both halves of this rule's 64-bit word, as NumPy does.
    #[inline(always)]
    fn splits_in_halves(_rule: Self::Rule) -> bool {
        false
    }

    /// Whether this rule can fill 128 bits. From any other, a `u128` is two `u64`, high first.
    #[inline(always)]
    fn fills_128_bits(_rule: Self::Rule) -> bool {
        false
    }
}

/// The state of a family's recurrence.
pub type StateOf<F> = <<F as Family>::Recurrence as Recurrence>::State;
/// The jump of a family's recurrence.
pub type JumpOf<F> = <<F as Family>::Recurrence as Recurrence>::Jump;

/// A rule and the steps that it consumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Reading<Rule> {
    pub rule: Rule,
    pub steps: u32,
}

impl<Rule> Reading<Rule> {
    pub const fn new(rule: Rule, steps: u32) -> Self {
        Self { rule, steps }
    }
}

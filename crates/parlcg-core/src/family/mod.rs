//! The arithmetic families. Bulk code is compiled once for each; generators differ only in data.

mod binary128;
mod binary64;
mod modular;
mod mrg;

pub use binary64::{Binary64, Binary64Rule};
pub use binary128::{Binary128, Binary128Rule, DXSM_MULTIPLIER};
pub use modular::{Modular32, Modular64};
pub use mrg::{Mrg, MrgRule, MrgState};

use crate::arithmetic::{Affine, Congruence, Recurrence, Ring, Word};
use crate::choice::Choice;
use crate::engine::{AnyEngine, Engine, Period};
use crate::{Lcg, ParameterError, State};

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

    /// Forgets the family.
    fn erase(engine: Engine<Self>) -> AnyEngine;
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

/// A jump of any family.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub enum AnyJump {
    Affine(Affine<u128>),
    Matrices(mrg::Matrices),
}

/// What a generator asks of its recurrence, outside the inner loops.
pub trait Sequence: Recurrence + Eq {
    /// Forgets a jump's type.
    fn erase_jump(jump: Self::Jump) -> AnyJump;

    /// The inverse of [`Sequence::erase_jump`].
    fn recover_jump(jump: &AnyJump) -> Self::Jump;

    /// The jump by one step backwards, if no two states have the same successor.
    fn step_back(&self) -> Option<Self::Jump>;

    /// a, c and m, if this is a scalar LCG.
    fn parameters(&self) -> Option<Lcg>;

    /// The state as the original program stores it.
    fn export(&self, state: Self::State) -> State;

    /// The checked inverse of [`Sequence::export`].
    fn import(&self, words: &[u128]) -> Result<Self::State, ParameterError>;

    /// A state on a longest cycle, made from random bytes.
    fn state_from_bytes(&self, bytes: &[u8]) -> Self::State;

    /// The period from `state`, or a bound on it where knowing would take factoring.
    fn period_bound(&self, state: Self::State) -> Period;
}

impl<R: Ring> Sequence for Congruence<R> {
    #[inline]
    fn erase_jump(Affine { multiplier, increment }: Self::Jump) -> AnyJump {
        AnyJump::Affine(Affine { multiplier: multiplier.into(), increment: increment.into() })
    }

    #[inline]
    fn recover_jump(jump: &AnyJump) -> Self::Jump {
        let AnyJump::Affine(jump) = jump else { unreachable!() };
        Affine {
            multiplier: Word::from_low(jump.multiplier),
            increment: Word::from_low(jump.increment),
        }
    }

    fn step_back(&self) -> Option<Self::Jump> {
        self.inverse_step()
    }

    fn parameters(&self) -> Option<Lcg> {
        let increment = self.step.increment >> self.ring.shift();
        let largest = self.ring.largest();
        Some(Lcg::unchecked(self.step.multiplier.into(), increment.into(), largest.into()))
    }

    fn export(&self, state: Self::State) -> State {
        State::new(&[(state >> self.ring.shift()).into()])
    }

    fn import(&self, words: &[u128]) -> Result<Self::State, ParameterError> {
        let [x] = State::expect(words)?;
        ParameterError::check_at_most("the state", x, self.ring.largest().into())?;
        Ok(R::Residue::from_low(x) << self.ring.shift())
    }

    fn state_from_bytes(&self, bytes: &[u8]) -> Self::State {
        let [random]: [u64; 1] = rand_core::utils::read_words(bytes);
        let largest: u128 = self.ring.largest().into();
        let x = if largest & largest.wrapping_add(1) == 0 {
            // Without an increment, even states lie on shorter cycles.
            u128::from(random) | u128::from(self.step.increment == 0.into())
        } else {
            1 + u128::from(random) % largest
        };
        R::Residue::from_low(x) << self.ring.shift()
    }

    fn period_bound(&self, state: Self::State) -> Period {
        let largest: u128 = self.ring.largest().into();
        if largest & largest.wrapping_add(1) != 0 {
            // Without an increment, zero is a cycle of its own.
            return Period::from(largest + u128::from(self.step.increment != 0.into()));
        }
        // Modulo a power of two, so is the period; any tail ends within 128 steps.
        let on_cycle = self.repeat(&self.step, 128, state);
        let (mut jump, mut doublings) = (self.step, 0);
        while self.apply(&jump, on_cycle) != on_cycle {
            jump = self.compose(&jump, &jump);
            doublings += 1;
        }
        Period::power_of_two(doublings)
    }
}

/// Some adjacent bits of an aligned state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Field<W> {
    mask: W,
    shift: u32,
}

impl<W: Word> Field<W> {
    #[inline(always)]
    fn of(&self, state: W) -> W {
        state >> self.shift & self.mask
    }
}

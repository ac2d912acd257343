//! Moving along a recurrence, and importing and exporting its states.

use crate::arithmetic::{Affine, Congruence, Recurrence, Ring, WideCount, Word};
use crate::{Lcg, ParameterError, State};

/// A jump of any family.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub enum AnyJump {
    Affine(Affine<u128>),
    Matrices([[[u32; 3]; 3]; 2]),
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
    fn period_bound(&self, state: Self::State) -> WideCount;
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

    #[inline]
    fn export(&self, state: Self::State) -> State {
        State::new(&[(state >> self.ring.shift()).into()])
    }

    #[inline(always)]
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

    fn period_bound(&self, state: Self::State) -> WideCount {
        let largest: u128 = self.ring.largest().into();
        if largest & largest.wrapping_add(1) != 0 {
            // Without an increment, zero is a cycle of its own.
            return WideCount::from(largest + u128::from(self.step.increment != 0.into()));
        }
        // Modulo a power of two, so is the period; any tail ends within 128 steps.
        let on_cycle = self.repeat(&self.step, 128, state);
        let (mut jump, mut doublings) = (self.step, 0);
        while self.apply(&jump, on_cycle) != on_cycle {
            jump = self.compose(&jump, &jump);
            doublings += 1;
        }
        WideCount::power_of_two(doublings)
    }
}

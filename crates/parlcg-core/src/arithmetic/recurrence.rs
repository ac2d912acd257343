//! Jump-ahead by repeated squaring, for any sequence whose step is a matrix.

use core::fmt::Debug;

/// A sequence of states in which any number of steps can be folded into one jump.
pub trait Recurrence: Copy + Debug + Send + Sync + 'static {
    /// A position in the sequence.
    type State: Copy + Debug + Eq + Send + Sync;
    /// A power of the step's matrix.
    type Jump: Copy + Debug + Send + Sync;

    /// The jump by no steps.
    fn identity(&self) -> Self::Jump;

    /// The jump by one step.
    fn one_step(&self) -> Self::Jump;

    /// One jump followed by the other. Powers of one matrix commute, so in either order.
    fn compose(&self, first: &Self::Jump, second: &Self::Jump) -> Self::Jump;

    /// The state that `jump` leads to.
    fn apply(&self, jump: &Self::Jump, state: Self::State) -> Self::State;

    /// The next state.
    #[inline(always)]
    fn step(&self, state: Self::State) -> Self::State {
        self.apply(&self.one_step(), state)
    }

    /// `jump` taken `times` times, as one jump.
    #[inline]
    fn power(&self, jump: &Self::Jump, times: u128) -> Self::Jump {
        let mut product = self.identity();
        self.for_each_square(jump, times, |square| product = self.compose(&product, square));
        product
    }

    /// The state after taking `jump` `times` times. Cheaper than applying a [`Self::power`].
    #[inline(always)]
    fn repeat(&self, jump: &Self::Jump, times: u128, mut state: Self::State) -> Self::State {
        self.for_each_square(jump, times, |square| state = self.apply(square, state));
        state
    }

    /// Visits `times` states that lie `jump` apart, from `state` on, and returns the next.
    /// `terms_read` says how many successive terms of the sequence a visit reads.
    #[inline(always)]
    fn march(
        &self,
        (jump, times): (&Self::Jump, u32),
        _terms_read: u32,
        state: Self::State,
        visit: impl FnMut(Self::State),
    ) -> Self::State {
        self.march_by_jumps(jump, times, state, visit)
    }

    /// The plain way to [`Recurrence::march`].
    #[inline(always)]
    fn march_by_jumps(
        &self,
        jump: &Self::Jump,
        times: u32,
        mut state: Self::State,
        mut visit: impl FnMut(Self::State),
    ) -> Self::State {
        for _ in 0..times {
            visit(state);
            state = self.apply(jump, state);
        }
        state
    }

    /// Visits `jump`^(2^k) for each set bit k of `times`.
    #[inline(always)]
    fn for_each_square(
        &self,
        jump: &Self::Jump,
        mut times: u128,
        mut visit: impl FnMut(&Self::Jump),
    ) {
        let mut square = *jump;
        loop {
            if times & 1 == 1 {
                visit(&square);
            }
            times >>= 1;
            if times == 0 {
                return;
            }
            square = self.compose(&square, &square);
        }
    }
}

/// One jump for each of the low `RUNGS` bits of a distance, so that the squaring is done once.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Ladder<J, const RUNGS: usize>(pub [J; RUNGS]);

impl<J: Copy, const RUNGS: usize> Ladder<J, RUNGS> {
    /// The ladder whose unit of distance is `unit`.
    pub fn new(recurrence: &impl Recurrence<Jump = J>, unit: J) -> Self {
        Self::reaching(recurrence, unit, u64::MAX)
    }

    /// [`Ladder::new`], but fit only for distances up to `farthest`.
    pub fn reaching(recurrence: &impl Recurrence<Jump = J>, unit: J, farthest: u64) -> Self {
        const { assert!(RUNGS <= 64) };
        let mut rungs = [unit; RUNGS];
        for bit in 1..RUNGS.min((u64::BITS - farthest.leading_zeros()) as usize) {
            rungs[bit] = recurrence.compose(&rungs[bit - 1], &rungs[bit - 1]);
        }
        Self(rungs)
    }

    /// Moves `state` by `distance` units, which must be below 2^`RUNGS`.
    #[inline(always)]
    pub fn climb<R>(&self, recurrence: &R, mut distance: u64, mut state: R::State) -> R::State
    where
        R: Recurrence<Jump = J>,
    {
        while let Some(rung) = self.0.get(distance.trailing_zeros() as usize) {
            state = recurrence.apply(rung, state);
            distance &= distance - 1;
        }
        state
    }

    /// Moves `state` by any distance, squaring on past the top rung.
    #[inline(always)]
    pub fn climb_far<R>(&self, recurrence: &R, distance: u128, state: R::State) -> R::State
    where
        R: Recurrence<Jump = J>,
    {
        let top = RUNGS - 1;
        let state = self.climb(recurrence, distance as u64 & ((1 << top) - 1), state);
        recurrence.repeat(&self.0[top], distance >> top, state)
    }
}

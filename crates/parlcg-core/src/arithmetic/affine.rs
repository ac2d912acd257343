//! The step x → a·x + c (mod m) and its powers.

use core::fmt::Debug;

use super::{Recurrence, Word};

/// Arithmetic modulo some m.
///
/// States and increments are *aligned*: shifted left until m fills the word. That makes a power
/// of two wrap by itself, and spares division its normalising shifts. Multipliers are not shifted.
pub trait Ring: Copy + Debug + Eq + Send + Sync + 'static {
    /// The word that holds a residue.
    type Residue: Word;

    /// How far an aligned residue is shifted.
    fn shift(&self) -> u32;

    /// m - 1.
    fn largest(&self) -> Self::Residue;

    /// `a·x + c`, with `x`, `c` and the result aligned.
    fn mul_add(&self, a: Self::Residue, x: Self::Residue, c: Self::Residue) -> Self::Residue;

    /// The product of two multipliers.
    fn mul(&self, a: Self::Residue, b: Self::Residue) -> Self::Residue;

    /// The multiplier that undoes `a`, if `a` and m share no factor.
    fn invert(&self, a: Self::Residue) -> Option<Self::Residue>;
}

/// Arithmetic modulo a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Wrapping<W> {
    shift: u32,
    word: core::marker::PhantomData<W>,
}

impl<W: Word> Wrapping<W> {
    /// Modulo 2^`bits`.
    pub const fn new(bits: u32) -> Self {
        Self { shift: W::BITS - bits, word: core::marker::PhantomData }
    }
}

impl<W: Word> Ring for Wrapping<W> {
    type Residue = W;

    #[inline(always)]
    fn shift(&self) -> u32 {
        self.shift
    }

    fn largest(&self) -> W {
        !W::default() >> self.shift
    }

    #[inline(always)]
    fn mul_add(&self, a: W, x: W, c: W) -> W {
        a.wrapping_mul(x).wrapping_add(c)
    }

    #[inline(always)]
    fn mul(&self, a: W, b: W) -> W {
        a.wrapping_mul(b)
    }

    fn invert(&self, a: W) -> Option<W> {
        // An odd number is its own inverse modulo 8, and each Newton step doubles the good bits.
        let refine = |x: W, _| x.wrapping_mul(W::from(2).wrapping_sub(a.wrapping_mul(x)));
        (a.into() & 1 == 1).then(|| (0..6).fold(a, refine))
    }
}

/// The matrix [[a, c], [0, 1]].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Affine<W> {
    /// a.
    pub multiplier: W,
    /// c, aligned.
    pub increment: W,
}

/// A linear congruential recurrence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Congruence<R: Ring> {
    pub step: Affine<R::Residue>,
    pub ring: R,
}

impl<R: Ring> Congruence<R> {
    /// The step that undoes this one: x → a⁻¹·(x - c).
    pub fn inverse_step(&self) -> Option<Affine<R::Residue>> {
        let multiplier = self.ring.invert(self.step.multiplier)?;
        let negated = self.ring.mul(multiplier, self.ring.largest());
        let increment = self.ring.mul_add(negated, self.step.increment, 0.into());
        Some(Affine { multiplier, increment })
    }
}

impl<R: Ring> Recurrence for Congruence<R> {
    type State = R::Residue;
    type Jump = Affine<R::Residue>;

    #[inline(always)]
    fn identity(&self) -> Self::Jump {
        Affine { multiplier: 1.into(), increment: 0.into() }
    }

    #[inline(always)]
    fn one_step(&self) -> Self::Jump {
        self.step
    }

    #[inline(always)]
    fn compose(&self, first: &Self::Jump, second: &Self::Jump) -> Self::Jump {
        Affine {
            multiplier: self.ring.mul(second.multiplier, first.multiplier),
            increment: self.apply(second, first.increment),
        }
    }

    #[inline(always)]
    fn apply(&self, jump: &Self::Jump, state: Self::State) -> Self::State {
        self.ring.mul_add(jump.multiplier, state, jump.increment)
    }
}

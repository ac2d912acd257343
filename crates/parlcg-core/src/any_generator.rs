//! A generator chosen at run time.

use core::ops::Deref;

use crate::arithmetic::Word;
use crate::distributions::shape::Unit;
use crate::engine::{AnyEngine, Kind, Period};
use crate::family::{AnyJump, Sequence};
use crate::generator::{Leaping, Running, impl_rng};
use crate::{Algorithm, Draw, Generator, Lcg, ParameterError, ValueType, with_engine};

/// Any of the named generators, or an [`Lcg`] of your own. [`Algorithm`] makes one.
///
/// It gives the same values as the generator's own type, which is faster one value at a time.
/// Bulk work is equally fast with either.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct AnyGenerator {
    algorithm: Algorithm,
    engine: AnyEngine,
}

impl AnyGenerator {
    pub(crate) fn new(algorithm: Algorithm, engine: AnyEngine) -> Self {
        Self { algorithm, engine }
    }

    /// Which generator this is.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The state as the original stores it, which [`Algorithm::at_state`] takes back.
    pub fn state(&self) -> State {
        let state = with_engine!(&self.engine, engine => engine.recurrence().export(engine.state));
        match self.parameters() {
            Some(lcg) if self.algorithm.is_pcg() => State::new(&[state[0], lcg.increment()]),
            _ => state,
        }
    }

    /// a, c and m of the recurrence, for every generator but `mrg32k3a`.
    pub fn parameters(&self) -> Option<Lcg> {
        with_engine!(&self.engine, engine => engine.recurrence().parameters())
    }

    /// The type of the original's own output.
    pub fn native_type(&self) -> ValueType {
        with_engine!(&self.engine, engine => engine.definition.native_type)
    }

    #[doc(hidden)]
    pub fn engine(&self) -> &AnyEngine {
        &self.engine
    }

    /// The period, or a bound on it if an [`Lcg`]'s modulus is not a power of two.
    #[doc(hidden)]
    pub fn period_bound(&self) -> Period {
        with_engine!(&self.engine, engine => engine.recurrence().period_bound(engine.state))
    }

    pub(crate) fn jump_of(&self, steps: u128) -> AnyJump {
        with_engine!(&self.engine, engine => engine.jump_of(steps))
    }

    pub(crate) fn step_back(&self) -> Option<AnyJump> {
        with_engine!(&self.engine, engine => engine.step_back())
    }
}

impl Running for AnyGenerator {
    #[inline]
    fn next_word<W: Word>(&mut self, kind: Kind) -> W {
        with_engine!(&mut self.engine, engine => engine.definition.next_word(kind, &mut engine.state))
    }

    #[inline]
    fn steps_of<W: Word>(&self, kind: Kind) -> u32 {
        with_engine!(&self.engine, engine => engine.definition.steps_of::<W>(kind))
    }

    #[inline]
    fn f64_unit(&self) -> Unit {
        with_engine!(&self.engine, engine => engine.definition.f64_unit)
    }

    fn to_any(&self) -> AnyGenerator {
        self.clone()
    }
}

impl Leaping for AnyGenerator {
    fn one_step(&self) -> AnyJump {
        with_engine!(&self.engine, engine => engine.one_step())
    }

    fn leap(&mut self, jump: &AnyJump, times: u128) {
        with_engine!(&mut self.engine, engine => engine.state = engine.leapt(jump, times));
    }
}

impl Draw for AnyGenerator {
    /// The bits of the output, whose own type is [`AnyGenerator::native_type`].
    type Native = u128;

    #[inline]
    fn next_native(&mut self) -> u128 {
        match self.native_type().size() {
            4 => self.next_word::<u32>(Kind::Native).into(),
            8 => self.next_word::<u64>(Kind::Native).into(),
            _ => self.next_word(Kind::Native),
        }
    }
}

impl Generator for AnyGenerator {}
impl_rng!(AnyGenerator);

/// The numbers in a generator's state: x; x and the increment for PCG; six words for `mrg32k3a`.
///
/// It dereferences to a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    words: [u128; 6],
    len: usize,
}

impl State {
    pub(crate) fn new(words: &[u128]) -> Self {
        let mut state = Self { words: [0; 6], len: words.len() };
        state.words[..words.len()].copy_from_slice(words);
        state
    }

    /// Checks the number of words.
    pub(crate) fn expect<const N: usize>(words: &[u128]) -> Result<[u128; N], ParameterError> {
        words.try_into().map_err(|_| ParameterError::StateWords { expected: N, found: words.len() })
    }
}

impl Deref for State {
    type Target = [u128];

    fn deref(&self) -> &[u128] {
        &self.words[..self.len]
    }
}

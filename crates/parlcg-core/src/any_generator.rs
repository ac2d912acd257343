//! A generator chosen at run time.

use crate::arithmetic::{WideCount, Word};
use crate::engine::{AnyEngine, Engine, Visit};
use crate::family::{AnyJump, Binary64, Binary128, Family, Modular32, Modular64, Output, Sequence};
use crate::generator::{Leaping, Running, impl_rng};
use crate::unit::Unit;
use crate::{Algorithm, Draw, Generator, Lcg, ParameterError, State, ValueType, with_engine};

/// Any of the named generators, or an [`Lcg`] of your own. [`Algorithm`] makes one.
///
/// It gives the same values as the generator's own type, which is faster one value at a time.
/// Bulk work is equally fast with either.
#[derive(Clone, Debug, Eq)]
#[repr(C)]
pub struct AnyGenerator {
    algorithm: Algorithm,
    engine: AnyEngine,
    /// Whether it came from a substream or a key's item, and so has no substreams of its own.
    pub(crate) is_substream: bool,
}

impl PartialEq for AnyGenerator {
    fn eq(&self, other: &Self) -> bool {
        (self.algorithm, &self.engine) == (other.algorithm, &other.engine)
    }
}

/// The generator as data for its family.
pub fn engine_of(rng: &AnyGenerator) -> &AnyEngine {
    &rng.engine
}

/// The period, or a bound on it if an [`Lcg`]'s modulus is not a power of two.
pub fn period_bound(rng: &AnyGenerator) -> WideCount {
    with_engine!(&rng.engine, engine => engine.recurrence().period_bound(engine.state))
}

impl AnyGenerator {
    pub(crate) fn new(algorithm: Algorithm, engine: AnyEngine) -> Self {
        Self { algorithm, engine, is_substream: false }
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

    pub(crate) fn jump_of(&self, steps: u128) -> AnyJump {
        with_engine!(&self.engine, engine => engine.jump_of(steps))
    }

    pub(crate) fn step_back(&self) -> Option<AnyJump> {
        with_engine!(&self.engine, engine => engine.step_back())
    }
}

impl Running for AnyGenerator {
    #[inline]
    fn next_word<W: Word>(&mut self, output: Output) -> W {
        with_engine!(&mut self.engine, engine => engine.definition.next_word(output, &mut engine.state))
    }

    #[inline]
    fn steps_of<W: Word>(&self, output: Output) -> u32 {
        with_engine!(&self.engine, engine => engine.definition.steps_of::<W>(output))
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
            4 => self.next_word::<u32>(Output::Native).into(),
            8 => self.next_word::<u64>(Output::Native).into(),
            _ => self.next_word(Output::Native),
        }
    }
}

impl Generator for AnyGenerator {}
impl_rng!(AnyGenerator);

impl Lcg {
    /// The generator with x(0) = `seed` mod m, or 1 if both that and c are zero.
    pub fn seed(&self, seed: u128) -> AnyGenerator {
        self.at_state(&[self.first_state(seed)]).expect("a residue is a valid state")
    }

    /// Chooses the family.
    pub(crate) fn at_state(&self, words: &[u128]) -> Result<AnyGenerator, ParameterError> {
        Ok(AnyGenerator::new(Algorithm::Lcg(*self), self.visit_at_state(words, Erase)?))
    }

    #[inline(always)]
    pub(crate) fn visit_at_state<V: Visit>(
        &self,
        words: &[u128],
        visit: V,
    ) -> Result<V::Output, ParameterError> {
        Ok(match (self.modulus_is_power_of_two(), self.state_bits()) {
            (true, ..=64) => visit.on(Engine::at_state(Binary64::define(*self), words)?),
            (true, _) => visit.on(Engine::at_state(Binary128::define(*self), words)?),
            (false, ..=32) => visit.on(Engine::at_state(Modular32::define(*self), words)?),
            (false, _) => visit.on(Engine::at_state(Modular64::define(*self), words)?),
        })
    }
}

struct Erase;

impl Visit for Erase {
    type Output = AnyEngine;

    fn on<F: Family>(self, engine: Engine<F>) -> AnyEngine
    where
        AnyEngine: From<Engine<F>>,
    {
        engine.into()
    }
}

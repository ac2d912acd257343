//! A generator as data: a family, the rule for each type of value, and a state.

use crate::ParameterError;
use crate::arithmetic::Recurrence;
use crate::family::{
    AnyJump, Binary64, Binary128, Definition, Family, Modular32, Modular64, Mrg, Sequence, StateOf,
};

/// A generator at some point of its sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Engine<F: Family> {
    /// What the generator is.
    pub definition: Definition<F>,
    /// The current state.
    pub state: StateOf<F>,
}

impl<F: Family> Engine<F> {
    #[inline(always)]
    pub(crate) fn at_state(
        definition: Definition<F>,
        words: &[u128],
    ) -> Result<Self, ParameterError> {
        Ok(Self { definition, state: definition.family.recurrence().import(words)? })
    }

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

/// A function of an engine of any family.
pub(crate) trait Visit {
    type Output;

    fn on<F: Family>(self, engine: Engine<F>) -> Self::Output
    where
        AnyEngine: From<Engine<F>>;
}

macro_rules! impl_from_engine {
    ($($family:ident),+) => {$(
        impl From<Engine<$family>> for AnyEngine {
            #[inline]
            fn from(engine: Engine<$family>) -> Self {
                Self::$family(engine)
            }
        }
    )+};
}
impl_from_engine!(Binary64, Binary128, Modular32, Modular64, Mrg);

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

//! One draw or jump from a state that the caller keeps, without the cost of making a generator.

use crate::arithmetic::Recurrence;
use crate::engine::{Engine, Visit};
use crate::family::{Family, Output, Sequence};
use crate::{Algorithm, ParameterError, State};

/// What a generator is asked for.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// A native draw of up to 64 bits.
    Native,
    /// The bits of a uniform `f64`.
    Uniform,
    /// A jump of so many steps, which gives 0.
    Jump(u64),
}

impl Move {
    /// What it gives from the state `words`, and the state after it, less any PCG increment.
    ///
    /// # Errors
    /// As [`Algorithm::at_state`].
    #[inline(always)]
    pub fn from(
        self,
        algorithm: Algorithm,
        words: &[u128],
    ) -> Result<(u64, State), ParameterError> {
        algorithm.visit_at_state(words, self)
    }
}

impl Visit for Move {
    type Output = (u64, State);

    #[inline(always)]
    fn on<F: Family>(self, Engine { definition, mut state }: Engine<F>) -> (u64, State) {
        let recurrence = definition.family.recurrence();
        let bits = match self {
            Self::Native if definition.native_type.size() == 4 => {
                definition.next_word::<u32>(Output::Native, &mut state).into()
            }
            Self::Native => definition.next_word(Output::Native, &mut state),
            Self::Uniform => {
                let word = definition.next_word(Output::F64, &mut state);
                definition.f64_unit.of::<f64>(word).to_bits()
            }
            Self::Jump(steps) => {
                state = recurrence.repeat(&recurrence.one_step(), steps.into(), state);
                0
            }
        };
        (bits, recurrence.export(state))
    }
}

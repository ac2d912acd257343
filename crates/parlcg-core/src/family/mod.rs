//! The arithmetic families. Bulk code is compiled once for each; generators differ only in data.

mod binary128;
mod binary64;
mod definition;
mod field;
mod mersenne;
mod modular;
mod mrg;
mod rules;
mod sequence;

pub use binary64::{Binary64, Binary64Rule};
pub use binary128::{
    Binary128, Binary128Rule, DXSM_MULTIPLIER, STEP_JUMPS, StepJumps, XSL_RR_MULTIPLIER,
};
pub use definition::{Definition, Output, read_word, words_in};
pub use modular::{Modular32, Modular64};
pub use mrg::{Mrg, MrgRule, MrgState};
pub use rules::{Family, JumpOf, Reading, StateOf};
pub use sequence::{AnyJump, Sequence};

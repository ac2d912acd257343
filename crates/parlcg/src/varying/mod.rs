//! Distributions whose parameters differ from value to value.
//!
//! A call has three passes: it checks the parameters, draws the words as any others are drawn, and
//! then gives each word to its own sampler.

mod distribution;
mod host;
mod per_value;
mod plan;

pub use distribution::Varying;
pub use host::Refusal;
pub use per_value::PerValue;
pub(crate) use per_value::{Array, Location};
pub use plan::Plan;

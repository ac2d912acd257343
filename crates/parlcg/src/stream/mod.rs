//! A generator's values, numbered.

mod any;
mod dispatch;
mod distribution;
mod drawer;
mod mapping;
mod seeker;
mod serial;
mod span;
mod summation;
mod typed;
mod weights;

pub use any::{AnyStream, stream_of};
pub(crate) use dispatch::{with_origin, with_word};
pub use distribution::{AnyDistribution, Parameter, find_signature, mapping, mapping_of};
pub use drawer::Drawer;
pub use mapping::Mapping;
pub(crate) use mapping::{Table, no_such_values};
pub(crate) use serial::fill_by_stepping;
pub(crate) use span::{Span, values_in};
pub(crate) use summation::Summation;
pub use typed::Stream;
pub(crate) use weights::weighted;
pub use weights::{WeightTable, Weights};

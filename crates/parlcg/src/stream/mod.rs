//! A generator's values, numbered.

mod any;
mod dispatch;
mod distribution;
mod law;
mod seeker;
mod serial;
mod span;
mod summation;
mod typed;

pub use any::AnyStream;
pub(crate) use dispatch::{with_origin, with_word};
pub use distribution::{AnyDistribution, Parameter};
pub use law::Law;
pub(crate) use serial::fill_serially;
pub(crate) use span::{Span, check_gather_lengths, values_in};
pub(crate) use summation::Summation;
pub use typed::Stream;

//! The values of `numpy.random.Generator`, as what one attempt makes of its words.
//!
//! An attempt may be rejected, so a value has no fixed place. But what an attempt does depends only
//! on the word where it starts, and that lets the back ends share out the words.

mod any;
mod bounded;
mod layers;
mod logarithm;
mod rejection;
#[rustfmt::skip]
mod tables;
mod uniform;
mod ziggurat;

pub use any::AnyRejection;
pub use bounded::Lemire;
pub use layers::Ziggurats;
pub use rejection::Rejection;
pub use tables::ZIGGURATS;
pub use uniform::{ScaledFraction, SingleFraction};
pub use ziggurat::{ExponentialZiggurat, NormalZiggurat};

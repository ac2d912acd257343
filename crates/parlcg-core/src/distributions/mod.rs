//! Distributions. Each is a file here and a row in `table.rs`.
//!
//! A value takes a fixed share of the sequence, so any range of values is a slice of a longer one.

mod exponential;
mod lognormal;
mod native;
mod normal;
mod sampler;
mod signature;
mod standard;
mod table;
mod uniform;

pub use native::Native;
pub use sampler::{Context, Plain, Profile, Sampler};
pub use signature::{ArgumentError, Domain, Method, Number, Signature};
pub use table::{AnySampler, Distribution, Row, SamplerOf, types};

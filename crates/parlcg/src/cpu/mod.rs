//! The CPU back end.
//!
//! Values are made a block at a time, in two passes that stay in the first-level cache: lanes of
//! the generator supply words, and the distribution turns them into values. So each pass is
//! compiled once, not once for every pairing of generator and distribution.

mod choices;
mod fill;
#[allow(unsafe_code)]
pub mod float_mode;
mod formula;
mod item_states;
mod items;
mod job;
mod lanes;
mod normal;
mod numpy;
mod numpy_orders;
#[allow(unsafe_code)]
mod prefetch;
mod producer;
mod reduce;
mod rejection;
mod sample;
mod settings;
mod shuffle;
mod simd;
mod sums;
mod supply;
mod varying;
mod word_reader;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

pub use numpy_orders::{numpy_sample, numpy_shuffle};
pub(crate) use prefetch::prefetch;
pub use sample::sample;
pub use settings::{Cpu, with_interrupt};
pub use simd::Simd;

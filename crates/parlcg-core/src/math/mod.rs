//! Elementary functions that give the same bits on every CPU and GPU, in every release.
//!
//! Those of the standard library differ from one machine to the next, and so would a simulation that
//! calls them. These are within 2 units in the last place, and have C's results for zeros, infinities
//! and NaN.
//!
//! ```
//! use parlcg_core::math;
//!
//! let (depth, energy) = (2.5, 0.3f32);
//! assert_eq!(math::exp(-depth), 0.0820849986238988);
//! assert_eq!(math::pow(energy, 2.0), energy * energy);
//! ```

// They use only operations that IEEE 754 rounds exactly, and never fuse them: an `fma` would be a
// slow library call on the many hosts whose programs are not compiled for one.

mod bits;
pub(crate) mod direction;
pub(crate) mod elementary;
mod exp;
pub(crate) mod ln;
pub(crate) mod normal;
#[cfg(target_arch = "nvptx64")]
mod planes;
pub(crate) mod polynomial;
mod pow;
pub(crate) mod quadrant;
mod rounding;
mod sine;
pub(crate) mod stirling;
#[rustfmt::skip]
#[allow(missing_docs, reason = "tools/tables.py describes each")]
pub(crate) mod tables;

pub use exp::exp;
pub(crate) use exp::exp_of_number;
pub use ln::log;
pub(crate) use ln::{EXPONENTIAL_REACH, exponential_quantile, ln, ln_1p, ln_1p_excess};
pub use pow::pow;
pub(crate) use rounding::{narrow, nearest_integer, nearest_whole, sqrt};
pub use sine::{cos, sin};
pub(crate) use stirling::stirling_error;

//! Elementary functions with the same bits everywhere.
//!
//! They use only operations that IEEE 754 rounds exactly, and never fuse them: an `fma` would be a
//! slow library call on the many hosts whose programs are not compiled for one.

mod exp;
mod ln;
pub mod normal;
#[cfg(target_arch = "nvptx64")]
mod planes;
mod polynomial;
mod rounding;
mod stirling;
#[rustfmt::skip]
#[allow(missing_docs, reason = "tools/tables.py describes each")]
pub mod tables;

pub use exp::exp;
pub use ln::{EXPONENTIAL_REACH, exponential_quantile, ln, ln_1p, ln_1p_excess};
pub use polynomial::polynomial;
pub use rounding::{narrow, nearest_integer, nearest_whole, sqrt};
pub use stirling::{STIRLING_SERIES, stirling_error};

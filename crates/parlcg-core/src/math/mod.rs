//! Elementary functions with the same bits everywhere.
//!
//! They use only operations that IEEE 754 rounds exactly, and never fuse them: an `fma` would be a
//! slow library call on the many hosts whose programs are not compiled for one.

mod exp;
mod ln;
pub mod normal;
mod polynomial;
#[rustfmt::skip]
mod tables;

pub use exp::exp;
pub use ln::exponential_quantile;
pub use polynomial::polynomial;

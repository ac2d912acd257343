//! Modular arithmetic and jump-ahead.

mod affine;
mod divisor;
mod quarter;
mod recurrence;
mod wide_count;
mod word;

pub use affine::{Affine, Congruence, Ring, Wrapping};
pub use divisor::{Divisor, Limb};
pub use quarter::Quarter;
pub use recurrence::{Ladder, Recurrence};
pub use wide_count::WideCount;
pub use word::Word;

/// 2^`exponent`, for an exponent from -1022 to 1023.
#[inline(always)]
pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

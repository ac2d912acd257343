//! `docs/generators.md` and `docs/distributions.md`, written out slowly. It uses no code of parlcg.

mod attempts;
mod choices;
mod continuous;
mod counts;
mod functions;
mod generator;
mod precision;
mod recurrence;
mod reductions;
mod seeding;
mod summary;

pub use attempts::Attempts;
pub use choices::{categorical, permutation};
pub use counts::{HatConstants, bernoulli, geometric};
pub use functions::{excess, exp, exponential, ln, normal, stirling};
pub use generator::Generator;
pub use precision::Precision;
pub use reductions::{checksum, exact_sum, mix, tally, windowed_sum};
pub use summary::Summary;

use num_bigint::BigInt;

/// 2^`exponent`.
pub fn two_to(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

/// `x` modulo 2^`bits`, for up to 128 bits.
pub fn low_bits(x: &BigInt, bits: u32) -> u128 {
    (x & (two_to(bits) - 1u8)).try_into().unwrap()
}

//! The inside of a [`Sum`], for the back ends and the bindings.

pub use super::sum::digits_of as of_term;
use super::sum::{DIGITS, Sum, TERM_LIMIT};

/// The digits of a sum's total, least first, and how many of its terms were not finite. Digit k
/// counts units of 2^(64·k - 1074).
pub fn split(sum: &Sum) -> ([i128; DIGITS], u64) {
    (sum.digits, sum.non_finite_terms)
}

/// The inverse of [`split`], if so many `terms` can have made these digits.
pub fn join(digits: &[i128], terms: u64, non_finite_terms: u64) -> Option<Sum> {
    let possible = |&digit: &i128| is_possible(digit, terms);
    let digits = digits.try_into().ok().filter(|_| digits.iter().all(possible))?;
    Some(Sum { digits, terms, non_finite_terms })
}

/// Whether so many `terms` can have made this digit.
#[inline]
pub fn is_possible(digit: i128, terms: u64) -> bool {
    terms >= TERM_LIMIT || digit.unsigned_abs() <= u128::from(terms) << 64
}

/// The same total, as that of `terms` terms.
pub fn recounted(mut sum: Sum, terms: u64) -> Sum {
    // Without carrying, a digit could be larger than so few terms can make it.
    for place in 0..DIGITS - 1 {
        sum.digits[place + 1] += sum.digits[place] >> 64;
        sum.digits[place] &= i128::from(u64::MAX);
    }
    Sum { terms, ..sum }
}

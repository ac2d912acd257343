//! Checksums and sums.

use num_bigint::BigInt;
use num_traits::Float;

use super::{low_bits, two_to};

const WORD: u128 = 1 << 64;

/// SplitMix64's finaliser.
pub fn mix(x: u128) -> u128 {
    let x = (x ^ (x >> 30)) * 0xBF58_476D_1CE4_E5B9 % WORD;
    let x = (x ^ (x >> 27)) * 0x94D0_49BB_1331_11EB % WORD;
    x ^ (x >> 31)
}

/// The checksum of these pairs of an index and a value's bits.
pub fn checksum(values: impl IntoIterator<Item = (u128, u128)>) -> u128 {
    let term = |(index, value): (u128, u128)| {
        let key = ((index % WORD + 1) * 0x9E37_79B9_7F4A_7C15 + mix(index / WORD)) % WORD;
        let low = mix((value % WORD) ^ mix(value / WORD) ^ key);
        BigInt::from(mix((low + key) % WORD) * WORD + low)
    };
    low_bits(&values.into_iter().map(term).sum(), 128)
}

/// The values of a tally, once each term is rounded to a multiple of 2^(e - 190), for the least e with
/// 2^e ≥ `bound`.
pub fn tally(cells: usize, bound: f64, terms: impl IntoIterator<Item = (u64, f64)>) -> Vec<f64> {
    let e = (0..).find(|&it| two_to(it) >= in_least_units(bound)).unwrap();
    let (unit, mut totals) = (two_to(e - 190), vec![BigInt::ZERO; cells]);
    for (position, term) in terms {
        let (below, rest) =
            (in_least_units(term.abs()) / &unit, in_least_units(term.abs()) % &unit);
        let rounds_up = (2 * &rest, below.bit(0)) > (unit.clone(), false);
        totals[position as usize] += (below + u8::from(rounds_up)) * &unit * term.signum() as i8;
    }
    totals.into_iter().map(nearest).collect()
}

/// The `f64` nearest to the sum of `terms`, or an infinity.
pub fn exact_sum(terms: &[f64]) -> f64 {
    nearest(terms.iter().map(|&term| in_least_units(term)).sum())
}

/// [`exact_sum`], after rounding each term to the quantum of a stream whose values reach `bound`.
pub fn windowed_sum(terms: &[f64], bound: f64) -> f64 {
    let exponent = (-900..=900).find(|&e| 2f64.powi(e) >= bound).unwrap();
    let quantum = 2f64.powi(exponent - 101);
    let rounded = terms.iter().map(|term| (term / quantum).round_ties_even() * quantum);
    exact_sum(&rounded.collect::<Vec<_>>())
}

/// `x` · 2^1075, which is a whole number.
fn in_least_units(x: f64) -> BigInt {
    let (significand, exponent, sign) = x.integer_decode();
    (BigInt::from(significand) * sign) << (exponent + 1075)
}

/// The `f64` nearest to `units` · 2^-1075. Rust's parser does the rounding, of the exact decimal.
fn nearest(units: BigInt) -> f64 {
    let digits = units * (BigInt::from(10).pow(1075) / two_to(1075));
    format!("{digits}e-1075").parse().unwrap()
}

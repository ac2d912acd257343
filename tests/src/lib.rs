//! What the `cpu` and `gpu` test programs share.
//!
//! Trust runs one way. Other programs' outputs, in `vectors/`, vouch for the naive reference. That
//! vouches for `Stream::at` and `Stream::fill`, which are fast enough to vouch for long runs.

mod case;
mod example;
pub mod fit;
pub mod functions;
pub mod jobs;
pub mod numpy;
pub mod pinned;
pub mod reference;
mod subject;
pub mod tallies;
pub mod totals;

pub use case::Case;
pub use example::Example;
pub use subject::Subject;

use std::fmt::Display;

use bytemuck::cast_slice;
use parlcg::{Cpu, Simd, Stream, Value};

/// A value's bits, so that comparing tells 0 from -0.
pub fn bits<T: Value>(value: T) -> u128 {
    let mut bytes = [0; 16];
    bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    u128::from_le_bytes(bytes)
}

/// Panics at the first position where the bits differ.
#[track_caller]
pub fn assert_same<A: Value, E: Value>(actual: &[A], expected: &[E], context: impl Display) {
    assert_eq!(actual.len(), expected.len(), "{context}: the lengths differ");
    if size_of::<A>() == size_of::<E>() && cast_slice::<_, u8>(actual) == cast_slice(expected) {
        return;
    }
    if let Some(at) = actual.iter().zip(expected).position(|(&a, &e)| bits(a) != bits(e)) {
        let (actual, expected) = (bits(actual[at]), bits(expected[at]));
        panic!("{context}: position {at} holds {actual:#x}, not {expected:#x}");
    }
}

/// Panics unless `result` is an error whose message has `words` in it.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, impl Display>, words: &str) {
    let Err(error) = result else { panic!("expected an error that says {words:?}") };
    assert!(error.to_string().contains(words), "{words:?} is not in: {error}");
}

/// The CPU with each instruction set that it has.
pub fn cpu_paths() -> impl Iterator<Item = Cpu> {
    Simd::available().map(|simd| Cpu::new().with_simd(simd).unwrap())
}

/// Each of `boundaries` with the numbers on either side of it, after 0 and 1.
pub fn around(boundaries: &[usize]) -> Vec<usize> {
    let near = boundaries.iter().flat_map(|&boundary| boundary - 1..=boundary + 1);
    let mut counts: Vec<_> = near.chain([0, 1]).collect();
    counts.sort_unstable();
    counts.dedup();
    counts
}

/// `count` values from index `first` on, made by one thread of the CPU.
pub fn serial<T: Value>(stream: &Stream<T>, first: u128, count: usize) -> Vec<T> {
    let mut values = vec![T::default(); count];
    stream.fill(first, &mut values).unwrap();
    values
}

/// Runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/guide.md")]
#[doc = include_str!("../../docs/distributions.md")]
#[doc = include_str!("../../docs/math.md")]
struct Manual;

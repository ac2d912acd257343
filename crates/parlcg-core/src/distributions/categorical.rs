//! Weighted choice, by finding a word among the cumulative weights.
//!
//! The table holds a threshold for each weight. Then comes a guide, which for each of some equal
//! ranges of words has the first and last choice that they can give. It only shortens the search.

use core::marker::PhantomData;

use super::count;
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Number, Signature};
use crate::arithmetic::power_of_two;
use crate::{Integer, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "categorical",
    parameters: &["w"],
    defaults: &[],
    domain: Domain::Weights,
    python: None,
}];

const GUIDES_PER_WEIGHT: usize = 2;
const MOST_WEIGHTS: u128 = 1 << 30;

/// The position of one of some weights, each chosen in proportion to its size, from one `u64`.
///
/// It borrows a table, which `parlcg::Weights` makes on the host.
#[derive(Clone, Copy, Debug)]
pub struct Categorical<'a, T> {
    pub(super) search: Search<T>,
    pub(super) table: &'a [u64],
}

impl<'a, T: Integer> Categorical<'a, T> {
    /// The distribution of `parlcg::Weights::table`, or in a kernel of a copy of that.
    ///
    /// # Panics
    /// If no table has that length.
    #[inline]
    pub fn from_table(table: &'a [u64]) -> Self {
        let count = table.len() / (1 + GUIDES_PER_WEIGHT);
        assert!(count > 0 && table_len(count) == Ok(table.len()), "this is no table of weights");
        Self { search: Search { count: count as u32, value: PhantomData }, table }
    }
}

/// The sampler of a [`Categorical`], whose context has the table.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Search<T> {
    count: u32,
    value: PhantomData<T>,
}

impl<T: Integer> FromArguments for Search<T> {
    fn from_arguments(_: &Signature, weights: &[Number]) -> Result<Self, ArgumentError> {
        table_len(weights.len())?;
        Ok(Self { count: weights.len() as u32, value: PhantomData })
    }
}

impl<T: Integer> Sampler for Search<T> {
    type Word = u64;
    type Value = T;

    #[inline(always)]
    fn sample(&self, word: u64, context: &impl Context) -> T {
        let guide = context.entry(self.count + range_of(word, self.count));
        // Clamped, so that no table can lead a GPU outside itself.
        let (mut first, mut last) =
            (guide as u32, ((guide >> u32::BITS) as u32).min(self.count - 1));
        while first < last {
            let middle = (first + last) / 2;
            if word >> 1 < context.entry(middle) {
                last = middle;
            } else {
                first = middle + 1;
            }
        }
        count::typed(first.into())
    }
}

/// Which entry of the guide is for `word`.
#[inline(always)]
fn range_of(word: u64, count: u32) -> u32 {
    (((word >> u32::BITS) * u64::from(count * GUIDES_PER_WEIGHT as u32)) >> u32::BITS) as u32
}

/// The length of the table for `count` weights.
///
/// # Errors
/// If those are too many.
#[inline]
pub fn table_len(count: usize) -> Result<usize, ParameterError> {
    ParameterError::check_at_most("the number of weights", count as u128, MOST_WEIGHTS)?;
    Ok(count * (1 + GUIDES_PER_WEIGHT))
}

/// Writes the table for `weights`.
///
/// # Errors
/// If they describe no distribution.
pub fn write_table(weights: &[f64], table: &mut [u64]) -> Result<(), ParameterError> {
    if let Some(index) = weights.iter().position(|it| !(0.0..f64::INFINITY).contains(it)) {
        return Err(ParameterError::Weight { index, value: weights[index] });
    }
    let greatest = weights.iter().copied().fold(0.0, f64::max);
    if greatest == 0.0 {
        return Err(ParameterError::NoWeight);
    }
    // Scaled first, so that the sum cannot overflow.
    let shares = weights.iter().map(|it| it / greatest);
    let (total, mut so_far) = (shares.clone().fold(0.0, |sum, it| sum + it), 0.0);
    let (thresholds, guide) = table.split_at_mut(weights.len());
    for (threshold, share) in thresholds.iter_mut().zip(shares) {
        so_far += share;
        *threshold = (so_far / total * power_of_two(63)) as u64;
    }

    let (ranges, mut choice) = (guide.len() as u64, 0);
    let mut choice_at_start = |range: u64| {
        let least = ((range << u32::BITS).div_ceil(ranges) << 31).min(u64::MAX >> 1);
        while least >= thresholds[choice] {
            choice += 1;
        }
        choice as u64
    };
    for (range, entry) in (0..).zip(guide) {
        *entry = choice_at_start(range) | choice_at_start(range + 1) << u32::BITS;
    }
    Ok(())
}

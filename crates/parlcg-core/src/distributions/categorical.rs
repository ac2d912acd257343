//! Weighted choice, by finding a word among the cumulative weights.
//!
//! The table holds a threshold for each weight. Then comes a guide, which for each of some equal
//! ranges of words has the first and last choice that they can give. It only shortens the search.
//! Last comes the number of weights.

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
    /// If it is no such table.
    #[inline]
    pub fn from_table(table: &'a [u64]) -> Self {
        let count = table.last().map_or(0, |&it| it as usize);
        assert!(count > 0 && count < table.len() - 1, "this is no table of weights");
        Self { search: Search::new(count, table.len()), table }
    }
}

/// The sampler of a [`Categorical`], whose context has the table.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Search<T> {
    count: u32,
    /// The entries of the guide.
    ranges: u32,
    value: PhantomData<T>,
}

impl<T> Search<T> {
    /// For a table of `len` entries, made from `count` weights.
    #[inline]
    pub fn new(count: usize, len: usize) -> Self {
        Self { count: count as u32, ranges: (len - count - 1) as u32, value: PhantomData }
    }
}

impl<T: Integer> FromArguments for Search<T> {
    fn from_arguments(_: &Signature, weights: &[Number]) -> Result<Self, ArgumentError> {
        Ok(Self::new(weights.len(), table_len(weights.len(), u64::MAX)?))
    }
}

impl<T: Integer> Sampler for Search<T> {
    type Word = u64;
    type Value = T;

    #[inline(always)]
    fn sample(&self, word: u64, context: &impl Context) -> T {
        let guide = context.entry(self.count + range_of(word, self.ranges));
        // Clamped, so that no table can lead a GPU outside itself.
        let last = ((guide >> u32::BITS) as u32).min(self.count - 1);
        count::typed(first_where(guide as u32, last, |at| word >> 1 < context.entry(at)).into())
    }
}

/// The first position from which `holds` is true, or `last` if there is none before that.
#[inline(always)]
fn first_where(mut first: u32, mut last: u32, holds: impl Fn(u32) -> bool) -> u32 {
    while first < last {
        let middle = (first + last) / 2;
        if holds(middle) {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    first
}

/// Which entry of the guide is for `word`.
#[inline(always)]
fn range_of(word: u64, ranges: u32) -> u32 {
    (((word >> u32::BITS) * u64::from(ranges)) >> u32::BITS) as u32
}

/// The length of the table for `count` weights, from which at most `draws` values will be drawn.
///
/// # Errors
/// If the weights are too many.
pub fn table_len(count: usize, draws: u64) -> Result<usize, ParameterError> {
    /// While the guide is this short, it stays in the cache, and can afford to be fine.
    const CACHED_RANGES: u64 = 1 << 12;
    ParameterError::check_at_most("the number of weights", count as u128, MOST_WEIGHTS)?;
    let useful = (2 * count as u64).min(CACHED_RANGES).max(count as u64 / 2);
    Ok(count + useful.min(draws).max(1) as usize + 1)
}

/// Makes a table in place. It must have a [`table_len`], and start with the bits of `count` weights.
///
/// # Errors
/// If they describe no distribution.
#[inline(always)]
pub fn write_table(table: &mut [u64], count: usize) -> Result<(), ParameterError> {
    let (thresholds, rest) = table.split_at_mut(count);
    let greatest = greatest_weight(count, |at| thresholds[at])?;
    let total = accumulate(thresholds, greatest, 0.0);
    for sum in &mut *thresholds {
        *sum = threshold(f64::from_bits(*sum), total);
    }
    let (last, guide) = rest.split_last_mut().expect("the table is longer than the weights");
    *last = count as u64;
    write_guide(thresholds, guide);
    Ok(())
}

/// Replaces the weights by their running sums, which go on from `so_far`, and returns the last.
#[inline(always)]
pub fn accumulate(weights: &mut [u64], greatest: f64, mut so_far: f64) -> f64 {
    for weight in weights {
        // Scaled first, so that the sum cannot overflow.
        so_far += f64::from_bits(*weight) / greatest;
        *weight = so_far.to_bits();
    }
    so_far
}

/// What [`write_table`] leaves at `position` in a table of `len` entries, for threads that each make
/// some. `entry` reads the table: the running sums for a threshold, and the thresholds for the guide.
#[inline(always)]
pub fn table_entry(
    position: u32,
    (count, len): (u32, u32),
    total: f64,
    entry: impl Fn(u32) -> u64,
) -> u64 {
    let Some(range) = position.checked_sub(count) else {
        return threshold(f64::from_bits(entry(position)), total);
    };
    let ranges = len - count - 1;
    let passed_before = |range| {
        let is_beyond = |it: u64| it >= 1 << 63 || range_of(it << 1, ranges) >= range;
        u64::from(first_where(0, count, |at| is_beyond(entry(at))))
    };
    match range < ranges {
        true => passed_before(range) | passed_before(range + 1) << u32::BITS,
        false => count.into(),
    }
}

#[inline(always)]
fn threshold(sum: f64, total: f64) -> u64 {
    (sum / total * power_of_two(63)) as u64
}

/// What the table of `count` weights would give for `word`. `bits` reads one of them, and they must
/// have a [`greatest_weight`].
#[inline(always)]
pub fn choose(word: u64, count: usize, bits: impl Fn(usize) -> u64) -> u64 {
    let greatest = f64::from_bits(greatest_rank(count, &bits));
    let share = |at| f64::from_bits(bits(at)) / greatest;
    let (total, mut so_far) = ((0..count).fold(0.0, |sum, at| sum + share(at)), 0.0);
    (0..count - 1).fold(0, |passed, at| {
        so_far += share(at);
        passed + u64::from(threshold(so_far, total) <= word >> 1)
    })
}

/// As [`choose`], with a third of the divisions, for weights that it may overwrite.
#[inline(always)]
pub fn choose_in_place(word: u64, weights: &mut [u64]) -> u64 {
    let greatest = f64::from_bits(greatest_rank(weights.len(), |at| weights[at]));
    let total = accumulate(weights, greatest, 0.0);
    weights.partition_point(|&sum| threshold(f64::from_bits(sum), total) <= word >> 1) as u64
}

/// Of `count` weights, of which `bits` reads one.
///
/// # Errors
/// If they describe no distribution.
#[inline(always)]
pub fn greatest_weight(count: usize, bits: impl Fn(usize) -> u64) -> Result<f64, ParameterError> {
    let (greatest, least_refused) = (greatest_rank(count, &bits), f64::INFINITY.to_bits());
    if greatest >= least_refused {
        let index = (0..count).take_while(|&at| rank(bits(at)) < least_refused).count();
        let index = index.min(count - 1);
        return Err(ParameterError::Weight { index, value: f64::from_bits(bits(index)) });
    }
    (greatest > 0).then_some(f64::from_bits(greatest)).ok_or(ParameterError::NoWeight)
}

#[inline(always)]
fn greatest_rank(count: usize, bits: impl Fn(usize) -> u64) -> u64 {
    (0..count).fold(0, |greatest, at| rank(bits(at)).max(greatest))
}

/// Weights order as their bits do, and any refused one has greater bits than them all.
#[inline(always)]
fn rank(bits: u64) -> u64 {
    if bits == (-0f64).to_bits() { 0 } else { bits }
}

/// A word gives the number of thresholds that are not above its top 63 bits. So it gives at least
/// the number in the ranges before its own, and at most that and the number in its own.
#[inline(always)]
fn write_guide(thresholds: &[u64], guide: &mut [u64]) {
    // Those of certainty are above every word.
    let reachable = thresholds.partition_point(|&it| it < 1 << 63);
    guide.fill(0);
    for (passed, &threshold) in (1..).zip(&thresholds[..reachable]) {
        guide[range_of(threshold << 1, guide.len() as u32) as usize] = passed;
    }
    let mut first = 0;
    for entry in guide {
        let last = first.max(*entry);
        (*entry, first) = (first | last << u32::BITS, last);
    }
}

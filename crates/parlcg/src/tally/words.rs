//! A tally as integers that can be saved, and added element by element.
//!
//! Each cell is eight digits of 32 bits, least first, so that 2^31 tallies add without overflow. Before
//! them come 1, which becomes the number of tallies added; the format's version; the number of cells;
//! the low and high halves of the bound's bits; a digest of those; and the tally's three counts. After
//! them comes a checksum, which shows if only some of the words were added or read.

use std::sync::atomic::Ordering::Relaxed;

use parlcg_core::internal::constants::mix;
use parlcg_core::internal::tally::{add_units, cells, counts, read, scale};

use crate::{Result, SharedTally, TallyError};

const VERSION: i64 = 1;
const IDENTITY: usize = 6;
const HEADER: usize = IDENTITY + 3;
const DIGITS: usize = 8;
const DIGIT: u64 = u32::MAX as u64;
const PRIME: i64 = (1 << 32) - 5;
const WEIGHTS: i64 = 1 << 20;

/// The words of a tally with so many cells.
pub fn words_len(cells: usize) -> usize {
    HEADER + DIGITS * cells + 1
}

/// That of a sum of lists is the sum of theirs, modulo [`PRIME`]. No word may be negative.
fn checksum(words: &[i64]) -> i64 {
    let weighted =
        words.iter().enumerate().map(|(at, word)| word % PRIME * (at as i64 % WEIGHTS + 1));
    weighted.fold(0, |sum, term| (sum + term) % PRIME)
}

/// The first words. By the digest, those of tallies that differ add up to no multiple of any.
fn identity(cells: usize, bound: f64) -> [i64; IDENTITY] {
    let (cells, bits) = (cells as u64, bound.to_bits());
    [1, VERSION as u64, cells, bits & DIGIT, bits >> 32, mix(mix(bits) ^ cells) >> 32]
        .map(|it| it as i64)
}

/// `words` must have a [`words_len`].
pub fn write_words(tally: &SharedTally, words: &mut [i64]) {
    let (last, words) = words.split_last_mut().expect("there is room for the checksum");
    let (header, digits) = words.split_at_mut(HEADER);
    header[..IDENTITY].copy_from_slice(&identity(cells(tally).len(), scale(tally).bound()));
    header[IDENTITY..].copy_from_slice(&counts(tally).map(|it| it.load(Relaxed) as i64));
    for (digits, cell) in digits.as_chunks_mut().0.iter_mut().zip(cells(tally)) {
        *digits = bytemuck::cast::<_, [u32; DIGITS]>(read(cell)).map(i64::from);
    }
    *last = checksum(words);
}

/// The cells and the bound of the tally that has these words.
///
/// # Errors
/// If none has.
pub fn read_header(words: &[i64]) -> Result<(usize, f64)> {
    let header =
        words.first_chunk::<IDENTITY>().filter(|it| it[0] > 0).ok_or(TallyError::Damaged)?;
    let [_, _, cells, low, high, _] = header.map(|it| (it / header[0]) as u64);
    let (cells, bound) = (cells as usize, f64::from_bits(high << 32 | low));
    let is_sound = identity(cells, bound).map(|it| it.checked_mul(header[0])) == header.map(Some)
        && words.len().checked_sub(HEADER + 1) == cells.checked_mul(DIGITS);
    is_sound.then_some((cells, bound)).ok_or(TallyError::Damaged.into())
}

/// Adds `words` to an empty `tally` that has their [`read_header`].
///
/// # Errors
/// If no tallies can have made them.
pub fn read_words(words: &[i64], tally: &SharedTally) -> Result<()> {
    let (last, words) = words.split_last().expect("they have a header");
    let ((header, digits), most) = (words.split_at(HEADER), words[0].saturating_mul(DIGIT as i64));
    let is_sound = header.iter().all(|&it| it >= 0)
        && digits.iter().chain([last]).all(|it| (0..=most).contains(it))
        && checksum(words) == last % PRIME;
    if !is_sound {
        return Err(TallyError::Damaged.into());
    }
    for (count, &word) in counts(tally).into_iter().zip(&header[IDENTITY..]) {
        count.store(word as u64, Relaxed);
    }
    for (digits, cell) in digits.as_chunks::<DIGITS>().0.iter().zip(cells(tally)) {
        let mut carry = 0;
        let carried = digits.map(|digit| {
            carry = (carry >> 32) + digit as u64;
            carry as u32
        });
        add_units(cell, bytemuck::cast(carried));
    }
    Ok(())
}

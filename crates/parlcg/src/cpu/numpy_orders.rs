//! NumPy's `shuffle`, and its `choice` without replacement or weights.
//!
//! The swaps must be made in turn. But their targets can be drawn a block ahead, with no branch to
//! mispredict, and then be prefetched.

use super::lanes::BLOCK;
use super::prefetch;
use super::settings::Cpu;
use super::word_reader::WordReader;
use crate::error::require;
use crate::memory::{collected, zeroed};
use crate::{NumpyMethod, NumpyRng, Result, ValueType};

/// How many swaps ahead a target is prefetched.
const LOOKAHEAD: usize = 48;
/// The swaps between two looks for an interrupt.
const PIECE: u32 = 1 << 22;

/// Shuffles `rows` of `row_size` bytes, as `Generator.shuffle` does.
pub fn numpy_shuffle(
    cpu: &Cpu,
    rng: &mut NumpyRng,
    rows: &mut [u8],
    row_size: usize,
) -> Result<()> {
    let count = rows.len().checked_div(row_size).unwrap_or(0);
    require!(count >= 2 && u32::try_from(count).is_ok(), "cannot shuffle {count} rows");
    let places = (count as u32 - 1, 1);
    with_words(cpu, rng, |words| match row_size {
        1 => swap_down(cpu, words, by_mask, places, rows),
        2 => swap_down(cpu, words, by_mask, places, rows.as_chunks_mut::<2>().0),
        4 => swap_down(cpu, words, by_mask, places, rows.as_chunks_mut::<4>().0),
        8 => swap_down(cpu, words, by_mask, places, rows.as_chunks_mut::<8>().0),
        _ => swap_down(cpu, words, by_mask, places, &mut Rows(rows, row_size)),
    })
}

/// Fills `out` with distinct numbers below `population`, as `Generator.choice` does.
pub fn numpy_sample(
    cpu: &Cpu,
    rng: &mut NumpyRng,
    (population, shuffles): (u32, bool),
    out: &mut [u64],
) -> Result<()> {
    let size = out.len();
    require!((2..=population as usize).contains(&size), "cannot choose {size} of {population}");
    let (size, first) = (size as u32, population - size as u32);
    with_words(cpu, rng, |words| {
        // For a large share, NumPy shuffles the end of the whole population.
        if population > 10_000 && size > population / if shuffles { 50 } else { 20 } {
            let mut all = collected(0..population)?;
            swap_down(cpu, words, by_product, (population - 1, first.max(1)), &mut all[..])?;
            out.iter_mut().zip(&all[first as usize..]).for_each(|(to, &it)| *to = it.into());
            return Ok(());
        }
        // Floyd's method.
        let mut is_taken = zeroed::<u64>(population.div_ceil(64) as usize)?;
        for (chosen, last) in out.iter_mut().zip(first..population) {
            let drawn = if last == 0 { 0 } else { up_to(words, last) };
            let is_new = is_taken[drawn as usize / 64] >> (drawn % 64) & 1 == 0;
            *chosen = if is_new { drawn } else { last }.into();
            is_taken[*chosen as usize / 64] |= 1 << (*chosen % 64);
        }
        if shuffles { swap_down(cpu, words, by_product, (size - 1, 1), out) } else { Ok(()) }
    })
}

/// Moves `rng` past the 32-bit words that `body` takes, of which there must be some.
fn with_words(
    cpu: &Cpu,
    rng: &mut NumpyRng,
    body: impl FnOnce(&mut WordReader<u32>) -> Result<()>,
) -> Result<()> {
    let spare = rng.has_uint32.then_some(rng.uinteger);
    rng.advance((NumpyMethod::Random, ValueType::F32), 1, |_, call| {
        let mut words =
            spare.into_iter().fold(WordReader::new(cpu.vectors, call), WordReader::preceded_by);
        body(&mut words).map(|()| words.taken())
    })
}

/// Swaps each place from `top` down to `last` with one that `draw` chooses up to it.
fn swap_down<S: Swap + ?Sized>(
    cpu: &Cpu,
    words: &mut WordReader<u32>,
    draw: impl Fn(&mut WordReader<u32>, u32, &mut [u32]),
    (mut top, last): (u32, u32),
    items: &mut S,
) -> Result<()> {
    let mut block = [0; 4 * BLOCK];
    while top >= last {
        let count = block.len().min((top - last) as usize + 1);
        if top % PIECE < count as u32 && top > PIECE {
            (cpu.interrupt)()?;
        }
        draw(words, top, &mut block[..count]);
        for (at, &target) in block[..count].iter().enumerate() {
            items.prefetch(block[(at + LOOKAHEAD) % block.len()] as usize);
            items.exchange(top as usize - at, target as usize);
        }
        top -= count as u32;
    }
    Ok(())
}

/// The targets of `top` and the places below it, by NumPy's `random_interval`: the first word whose
/// low bits are in range.
fn by_mask(words: &mut WordReader<u32>, mut top: u32, mut targets: &mut [u32]) {
    while !targets.is_empty() {
        let mask = u32::MAX >> top.leading_zeros();
        // A word gives at most one target, so the mask holds for all of these.
        let ready = words.peek(targets.len().min((top - mask / 2) as usize));
        let (taken, first) = (ready.len(), top);
        for word in ready {
            targets[(first - top) as usize] = word & mask;
            top -= u32::from(word & mask <= top);
        }
        words.skip(taken);
        targets = &mut targets[(first - top) as usize..];
    }
}

/// The same by Lemire's method, which `choice` uses.
fn by_product(words: &mut WordReader<u32>, top: u32, targets: &mut [u32]) {
    targets.iter_mut().zip((1..=top).rev()).for_each(|(target, top)| *target = up_to(words, top));
}

#[inline(always)]
fn up_to(words: &mut WordReader<u32>, top: u32) -> u32 {
    let count = top + 1;
    loop {
        let product = u64::from(words.next()) * u64::from(count);
        if product as u32 >= count || product as u32 >= count.wrapping_neg() % count {
            return (product >> 32) as u32;
        }
    }
}

trait Swap {
    fn prefetch(&self, at: usize);
    fn exchange(&mut self, high: usize, low: usize);
}

impl<T> Swap for [T] {
    #[inline(always)]
    fn prefetch(&self, at: usize) {
        prefetch(self.as_ptr().wrapping_add(at));
    }

    #[inline(always)]
    fn exchange(&mut self, high: usize, low: usize) {
        self.swap(high, low);
    }
}

/// Rows of any number of bytes.
struct Rows<'a>(&'a mut [u8], usize);

impl Swap for Rows<'_> {
    fn prefetch(&self, at: usize) {
        self.0.prefetch(at * self.1);
    }

    fn exchange(&mut self, high: usize, low: usize) {
        if let Ok([a, b]) =
            self.0.get_disjoint_mut([high, low].map(|it| it * self.1..(it + 1) * self.1))
        {
            a.swap_with_slice(b);
        }
    }
}

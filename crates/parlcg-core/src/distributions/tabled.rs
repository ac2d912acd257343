//! Poisson and binomial counts by a table, for long runs. No value changes.
//!
//! A search's count never falls as its word rises. So its table has the words at which the count
//! steps, and a guide with a byte for each of some equal ranges of words. A hat's table has the
//! [`bell`] of each likely count.

use core::marker::PhantomData;

use super::attempts::{Attempt, Attempts, Effort};
use super::binomial::BinomialCounts;
use super::count::{self, Counts, SEARCH_END, invert};
use super::hat::{Hat, bell};
use super::poisson::PoissonCounts;
use super::recipe::{Algorithm, Recipe};
use super::sampler::{Context, Sampler};
use crate::Integer;
use crate::math::{nearest_integer, nearest_whole};

const STEPS: u32 = SEARCH_END as u32;
const GUIDE_BITS: u32 = 15;
const GUIDE_ENTRIES: u32 = (1 << GUIDE_BITS) / 8;
/// Set in a byte of the guide if the count steps within its range.
const HAS_STEP: u32 = 0x80;
/// Set in a path if the value is a binomial's trials less the count.
const COUNTS_DOWN: u32 = 0x80;
/// A hat's table goes on until [`bell`] has fallen below this.
const FAINT: f64 = 1e-12;

/// The sampler that reads a table.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Tabled<T> {
    hat: Hat,
    numbers: [f64; 2],
    /// The value for the count 0.
    zero: u64,
    /// The first count in a hat's table, and the entries of any table.
    first: f64,
    len: u32,
    /// The [`Algorithm`], and perhaps [`COUNTS_DOWN`].
    path: u32,
    value: PhantomData<T>,
}

impl<T> Tabled<T> {
    /// The sampler for `recipe`, if its table has at most `most` entries. `zero` and `one` are the values
    /// of those counts.
    pub fn new(recipe: Recipe, [zero, one]: [u64; 2], most: usize) -> Option<Self> {
        let numbers @ [a, b] = [recipe.numbers[0], recipe.numbers[1]];
        let path =
            recipe.algorithm as u32 | if one == zero.wrapping_add(1) { 0 } else { COUNTS_DOWN };
        let (hat, first, len) = match recipe.algorithm {
            Algorithm::PoissonBySearch | Algorithm::BinomialBySearch => {
                (Hat::default(), 0.0, f64::from(GUIDE_ENTRIES + STEPS))
            }
            Algorithm::PoissonByHat => likely(PoissonCounts::of(a, b)),
            Algorithm::BinomialByHat => likely(BinomialCounts::of(a, b)),
            _ => return None,
        };
        (len <= most as f64).then_some(Self {
            hat,
            numbers,
            zero,
            first,
            len: len as u32,
            path,
            value: PhantomData,
        })
    }

    /// The entries of its table.
    pub fn entries(&self) -> usize {
        self.len as usize
    }

    /// Writes those.
    #[inline(always)]
    pub fn write(&self, table: &mut [u64]) {
        let [a, b] = self.numbers;
        let (poisson, binomial) = (PoissonCounts::of(a, b), BinomialCounts::of(a, b));
        match self.path & !COUNTS_DOWN {
            POISSON_BY_HAT => write_bells(poisson, self.first, table),
            BINOMIAL_BY_HAT => write_bells(binomial, self.first, table),
            POISSON_BY_SEARCH => write_steps(poisson, table),
            _ => write_steps(binomial, table),
        }
    }

    /// Whether a hat's table has the count `k`.
    #[inline(always)]
    pub fn lists(&self, k: f64) -> bool {
        nearest_integer(k - self.first) < u64::from(self.len - 1)
    }

    /// A hat's attempts at its `counts`. `entry` reads the table.
    ///
    /// In a vector lane, an attempt is now and then accepted in error, but only with a count that the
    /// table does not [list](Tabled::lists).
    #[inline(always)]
    pub fn attempts<C: Counts>(self, entry: impl Fn(u32) -> u64 + Copy) -> impl Attempt
    where
        T: Copy,
    {
        TabledHat { tabled: self, counts: C::of(self.numbers[0], self.numbers[1]), entry }
    }
}

#[derive(Clone, Copy)]
struct TabledHat<T, C, E> {
    tabled: Tabled<T>,
    counts: C,
    entry: E,
}

impl<T: Copy, C: Counts, E: Fn(u32) -> u64 + Copy> Attempt for TabledHat<T, C, E> {
    #[inline(always)]
    fn attempt(&self, attempts: &mut Attempts, _: &impl Context, effort: Effort) -> Option<f64> {
        let Self { tabled, counts, entry } = self;
        tabled.hat.attempt(
            counts,
            attempts,
            effort,
            #[inline(always)]
            |k, level, scale| {
                let place = nearest_integer(k - tabled.first).min((tabled.len - 1).into());
                level <= scale * f64::from_bits(entry(place as u32))
                    && (effort == Effort::Lane
                        || tabled.lists(k)
                        || level <= scale * bell::<f64>(counts.factors(k)))
            },
        )
    }
}

const POISSON_BY_SEARCH: u32 = Algorithm::PoissonBySearch as u32;
const POISSON_BY_HAT: u32 = Algorithm::PoissonByHat as u32;
const BINOMIAL_BY_HAT: u32 = Algorithm::BinomialByHat as u32;

/// The hat, the first of the counts beyond which [`bell`] is [`FAINT`], and the entries for those.
fn likely(counts: impl Counts) -> (Hat, f64, f64) {
    let hat = counts.hat();
    let end = |direction: f64| {
        let mut distance = 4.0;
        loop {
            let k = hat.centre() + direction * distance;
            if k <= 0.0 || k >= counts.greatest() || bell::<f64>(counts.factors(k)) < FAINT {
                return k.clamp(0.0, counts.greatest());
            }
            distance = nearest_whole(1.25 * distance);
        }
    };
    let (first, last) = (end(-1.0), end(1.0));
    (hat, first, last - first + 2.0)
}

/// The last entry is a bound for all the counts that the others leave out.
#[inline(always)]
fn write_bells(counts: impl Counts, first: f64, table: &mut [u64]) {
    let (bound, bells) = table.split_last_mut().expect("no table is empty");
    for (at, entry) in bells.iter_mut().enumerate() {
        *entry = bell::<f64>(counts.factors(first + f64::from(at as i32))).to_bits();
    }
    *bound = (2.0 * FAINT).to_bits();
}

/// After the guide, entry k is the least top 52 bits of a word whose count is above k.
fn write_steps(counts: impl Counts, table: &mut [u64]) {
    let (guide, steps) = table.split_at_mut(GUIDE_ENTRIES as usize);
    let start = counts.total_and_rate();
    let mut low = 0;
    for (k, step) in (0..).zip(&mut *steps) {
        let mut high = 1 << 52;
        while low < high {
            let middle = (low + high) / 2;
            let is_above =
                invert(&counts, start, Attempts::uniform_of(middle << 12)) > f64::from(k);
            (low, high) = if is_above { (low, middle) } else { (middle + 1, high) };
        }
        *step = low;
    }
    let (guide, mut range): (&mut [u8], _) = (bytemuck::cast_slice_mut(guide), 0);
    for (count, step) in (0..).zip(steps) {
        // The ranges before that of the step have this count throughout.
        let stepping = (*step >> (52 - GUIDE_BITS)) as usize;
        if range <= stepping {
            guide[range..stepping].fill(count);
            guide.get_mut(stepping).into_iter().for_each(|it| *it = count | HAS_STEP as u8);
            range = stepping + 1;
        }
    }
    guide.iter_mut().skip(range).for_each(|it| *it = (STEPS | HAS_STEP) as u8);
}

#[inline(always)]
fn by_steps(word: u64, context: &impl Context) -> u64 {
    let mut attempts = Attempts::new(word);
    loop {
        let word = attempts.word();
        let guide = context.byte((word >> (64 - GUIDE_BITS)) as u32);
        if guide < HAS_STEP {
            return guide.into();
        }
        let mut count = guide - HAS_STEP;
        while count < STEPS {
            if word >> 12 < context.entry(GUIDE_ENTRIES + count) {
                return count.into();
            }
            count += 1;
        }
    }
}

impl<T: Integer> Sampler for Tabled<T> {
    type Word = u64;
    type Value = T;
    const REJECTS: bool = true;

    #[inline(always)]
    fn sample(&self, word: u64, context: &impl Context) -> T {
        let (mut attempts, entry) = (
            Attempts::new(word),
            #[inline(always)]
            move |at| context.entry(at),
        );
        let count = match self.path & !COUNTS_DOWN {
            POISSON_BY_HAT => {
                nearest_integer(attempts.by(&self.attempts::<PoissonCounts>(entry), context))
            }
            BINOMIAL_BY_HAT => {
                nearest_integer(attempts.by(&self.attempts::<BinomialCounts>(entry), context))
            }
            _ => by_steps(word, context),
        };
        count::typed(if self.path & COUNTS_DOWN == 0 {
            count
        } else {
            self.zero.wrapping_sub(count)
        })
    }

    #[inline(always)]
    fn path(&self) -> u32 {
        self.path
    }

    #[inline(always)]
    fn with_path(self, path: u32) -> Self {
        Self { path, ..self }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;
    use crate::distributions::Plain;
    use crate::distributions::deferral::sample_or_defer;
    use crate::split_mix::GOLDEN;
    use crate::unit::Unit;
    use crate::{Binomial, Poisson};

    /// The word whose first attempt reads `mixed`.
    fn unmixed(mixed: u64) -> u64 {
        let unshift = |x: u64, by: u32| x ^ x >> by ^ x >> (2 * by);
        let x = unshift(unshift(mixed, 31).wrapping_mul(0x3196_42B2_D24D_8EC3), 27);
        unshift(x.wrapping_mul(0x96DE_1B17_3F11_9089), 30).wrapping_sub(GOLDEN)
    }

    fn assert_agrees(plain: impl Sampler<Word = u64, Value = u64>) {
        let values = [plain.finish(0.0), plain.finish(1.0)];
        let tabled = Tabled::<u64>::new(plain.recipe().unwrap(), values, 1 << 20).unwrap();
        let mut table = std::vec![0; tabled.entries()];
        tabled.write(&mut table);
        let context = Plain(Unit::Truncated, &table);
        let steps =
            table.iter().skip(GUIDE_ENTRIES as usize).take(STEPS as usize).map(|it| it << 12);
        let edges = steps.flat_map(|it| [it.wrapping_sub(1), it]).map(unmixed);
        for word in (0..200_000).chain(edges) {
            let value = plain.sample(word, &context);
            assert_eq!(tabled.sample(word, &context), value, "{plain:?}");
            let mut tried = sample_or_defer(&tabled, word, true, &context);
            while let Err(next) = tried {
                tried = sample_or_defer(&tabled, next, false, &context);
            }
            assert_eq!(tried, Ok(value), "{plain:?}");
        }
    }

    #[test]
    fn a_table_changes_no_value() {
        assert_eq!(Attempts::new(unmixed(12345)).word(), 12345);
        for mean in [0.0, 1e-9, 0.3, 4.0, 15.999, 16.0, 77.7, 1e3, 1e7] {
            assert_agrees(Poisson::new(mean).unwrap());
        }
        let huge = 1 << 60;
        for (n, p) in [
            (0, 0.5),
            (1, 0.5),
            (9, 1.0),
            (31, 0.5),
            (32, 0.5),
            (20, 0.9),
            (1000, 0.7),
            (huge, 1e-17),
            (huge, 1e-15),
        ] {
            assert_agrees(Binomial::new(n, p).unwrap());
        }
    }
}

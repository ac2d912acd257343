//! The samplers that reject, a block of values at a time.

mod algorithms;
mod rounds;
mod table;

use bytemuck::cast_slice_mut;
use parlcg_core::internal::rejection::{Algorithm, NUMBERS, Recipe};
use parlcg_core::internal::{Plain, Sampler, Unit};

use super::lanes::{Aligned, BLOCK, LANES, Supply};
use super::producer::Producer;
use super::simd::Vectors;
use algorithms::{Block, TOGETHER};
use rounds::{Column, places_where};
use table::{Table, WORTH_A_TABLE};

/// Fewer values do not repay the lanes' memory.
pub const FEWEST: usize = LANES;

/// Makes the values of one `sampler`.
pub fn producer<'a, S: Sampler>(
    vectors: Vectors,
    sampler: S,
    mut supply: Supply<'a, S::Word>,
) -> Producer<'a> {
    let recipe = sampler.recipe().expect("it rejects");
    let (mut block, mut table, mut made) = (None, None, 0);
    Box::new(move |out| {
        let values: &mut [S::Value] = cast_slice_mut(out);
        if values.len() < FEWEST {
            return one_by_one(&mut supply, values, |_| Some(sampler));
        }
        let block = block.get_or_insert_with(|| Block::new(vectors));
        supply(cast_slice_mut(&mut block.lanes.counters.0[..values.len()]));
        if (made..made + values.len()).contains(&WORTH_A_TABLE) {
            table = Table::new(vectors, recipe);
        }
        made += values.len();
        match &table {
            Some(table) => table.run(block, values.len()),
            None => block.run(recipe.algorithm, recipe.numbers, values.len()),
        }
        let results = values.iter_mut().zip(&block.lanes.results.0);
        vectors.run(
            #[inline(always)]
            move || {
                results.for_each(
                    #[inline(always)]
                    |(value, &it)| *value = sampler.finish(it),
                )
            },
        );
    })
}

/// Makes fewer than [`FEWEST`] values.
pub fn one_by_one<S: Sampler>(
    supply: &mut Supply<S::Word>,
    values: &mut [S::Value],
    sampler_at: impl Fn(usize) -> Option<S>,
) {
    let mut words = [S::Word::default(); FEWEST];
    supply(&mut words[..values.len()]);
    for (at, (value, word)) in values.iter_mut().zip(words).enumerate() {
        *value = sampler_at(at).map_or(*value, |it| it.sample(word, &Plain(Unit::Truncated, &[])));
    }
}

/// A block of values that each have a recipe of their own.
pub struct Mixed {
    pub words: Column<u64>,
    pub results: Column<f64>,
    algorithms: [Algorithm; BLOCK],
    numbers: [Column<f64>; NUMBERS],
    /// The values of one algorithm, with their numbers and places.
    block: Box<Block>,
    packed: [Column<f64>; NUMBERS],
    places: Column<u32>,
}

impl Mixed {
    pub fn new(vectors: Vectors) -> Box<Self> {
        let columns = || [const { Aligned([1.0; BLOCK]) }; NUMBERS];
        Box::new(Self {
            words: Aligned([0; BLOCK]),
            results: Aligned([0.0; BLOCK]),
            algorithms: [Algorithm::Gamma; BLOCK],
            numbers: columns(),
            block: Block::new(vectors),
            packed: columns(),
            places: Aligned([0; BLOCK]),
        })
    }

    /// Sets the recipes of up to [`LANES`] values, which are number `batch` of such runs.
    #[inline(always)]
    pub fn set(&mut self, batch: usize, count: usize, recipe_at: impl Fn(usize) -> Option<Recipe>) {
        let algorithms = &mut self.algorithms.as_chunks_mut::<LANES>().0[batch];
        let [a, b, c, d] =
            self.numbers.each_mut().map(|it| &mut it.0.as_chunks_mut::<LANES>().0[batch]);
        let Some(first) = recipe_at(0) else { return };
        for at in 0..count.min(LANES) {
            Recipe { algorithm: algorithms[at], numbers: [a[at], b[at], c[at], d[at]] } =
                recipe_at(at).unwrap_or(first);
        }
    }

    /// Finds the results of the first `count` values.
    pub fn run(&mut self, count: usize) {
        self.block.vectors.run(
            #[inline(always)]
            || self.run_each_algorithm(count),
        );
    }

    #[inline(always)]
    fn run_each_algorithm(&mut self, count: usize) {
        let Self { words, results, algorithms, numbers, block, packed, places } = self;
        let present = algorithms[..count].iter().fold(0u16, |all, &it| all | 1 << it as u8);
        if present.is_power_of_two() {
            pad(numbers, count);
            block.lanes.counters.0 = words.0;
            block.run(algorithms[0], &*numbers, count);
            results.0 = block.lanes.results.0;
            return;
        }
        for algorithm in Algorithm::ALL.into_iter().filter(|&it| present >> it as u8 & 1 == 1) {
            let own = places_where(algorithms, count, |it| it == algorithm, places);
            let places = places.0[..own].iter().map(|&it| it as usize % BLOCK);
            block
                .lanes
                .counters
                .0
                .iter_mut()
                .zip(places.clone())
                .for_each(|(to, from)| *to = words.0[from]);
            for (packed, all) in packed.iter_mut().zip(&*numbers).take(algorithm.numbers()) {
                packed.0.iter_mut().zip(places.clone()).for_each(|(to, from)| *to = all.0[from]);
            }
            pad(packed, own);
            block.run(algorithm, &*packed, own);
            places.zip(&block.lanes.results.0).for_each(|(place, &it)| results.0[place] = it);
        }
    }
}

/// The lanes past the last value repeat it, since another algorithm's numbers could keep a search going.
fn pad(numbers: &mut [Column<f64>; NUMBERS], count: usize) {
    for Aligned(column) in numbers {
        let last = column[count - 1];
        column[count..count.next_multiple_of(TOGETHER)].fill(last);
    }
}

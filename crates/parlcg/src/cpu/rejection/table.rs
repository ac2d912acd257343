//! A long run of counts with one large mean, whose attempts are tested against a table.

use parlcg_core::internal::rejection::{
    Algorithm, Attempts, BinomialCounts, Counts, PoissonCounts, Recipe, Tabled,
};
use parlcg_core::internal::{Plain, Unit};

use super::algorithms::{Block, are_all};
use crate::cpu::simd::Vectors;

/// The most entries, which a first-level cache still holds.
const ENTRIES: usize = 1 << 12;
/// A table is made once so many values have been, which took about as long.
pub const WORTH_A_TABLE: usize = 1 << 10;

pub struct Table {
    plan: Tabled<u64>,
    entries: [u64; ENTRIES],
    algorithm: Algorithm,
}

impl Table {
    /// That for `recipe`, if it has a hat and its likely counts are few enough.
    pub fn new(vectors: Vectors, recipe: Recipe) -> Option<Box<Self>> {
        let algorithm = Some(recipe.algorithm).filter(|it| !it.searches())?;
        let plan = Tabled::new(recipe, [0, 1], ENTRIES)?;
        let mut table = Box::new(Self { plan, entries: [0; ENTRIES], algorithm });
        vectors.run(
            #[inline(always)]
            || plan.write(&mut table.entries[..plan.entries()]),
        );
        Some(table)
    }

    /// As [`Block::run`].
    pub fn run(&self, block: &mut Block, count: usize) {
        block.vectors.run(
            #[inline(always)]
            || match self.algorithm {
                Algorithm::PoissonByHat => self.run_for::<PoissonCounts>(block, count),
                _ => self.run_for::<BinomialCounts>(block, count),
            },
        );
    }

    #[inline(always)]
    fn run_for<C: Counts>(&self, Block { lanes, rounds, .. }: &mut Block, count: usize) {
        let (plan, words) = (self.plan, lanes.counters.0);
        let method = plan.attempts::<C>(|at| self.entries[at as usize % ENTRIES]);
        rounds.until_accepted(lanes, count, move |_| method);
        if are_all(
            count,
            #[inline(always)]
            |at| plan.lists(lanes.results.0[at]),
        ) {
            return;
        }
        for (result, word) in lanes.results.0[..count].iter_mut().zip(words) {
            if !plan.lists(*result) {
                *result = Attempts::new(word).by(&method, &Plain(Unit::Truncated, &[]));
            }
        }
    }
}

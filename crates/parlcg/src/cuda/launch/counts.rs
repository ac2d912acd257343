//! Whether a run of Poisson or binomial counts repays a table.

use parlcg_core::internal::rejection::{Recipe, Tabled};
use parlcg_core::internal::{AnySampler, Repr, Sampler, Word};
use parlcg_core::with_sampler;

/// The fewest values that repay finding a search's steps, and those that repay uploading any table.
const WORTH_STEPS: u64 = 1 << 26;
const WORTH_UPLOADING: u64 = 1 << 24;
/// The values that repay one entry of a hat's table.
const VALUES_FOR_AN_ENTRY: u64 = 1 << 13;

/// What should make `count` values in the place of `sampler`, and the recipe whose [`table`] it reads.
pub fn tabled(sampler: &AnySampler, count: u64) -> Option<(AnySampler, Recipe)> {
    if count < WORTH_UPLOADING || !sampler.profile().has_two_methods {
        return None;
    }
    let (recipe, values) = with_sampler!(sampler, it => {
        (it.recipe()?, [0.0, 1.0].map(|count| u64::from_low(it.finish(count).to_word())))
    });
    if recipe.algorithm.searches() && count < WORTH_STEPS {
        return None;
    }
    let most = (count / VALUES_FOR_AN_ENTRY).min(1 << 20) as usize;
    let sampler = match sampler.profile().value_type.size() {
        4 => AnySampler::TabledU32(Tabled::new(recipe, values, most)?),
        _ => AnySampler::TabledU64(Tabled::new(recipe, values, most)?),
    };
    Some((sampler, recipe))
}

/// That of a recipe from [`tabled`]. It is the same for any type of value.
pub fn table(recipe: Recipe) -> Vec<u64> {
    let plan = Tabled::<u64>::new(recipe, [0, 1], usize::MAX).expect("it is a recipe of counts");
    let mut table = vec![0; plan.entries()];
    plan.write(&mut table);
    table
}

//! One thread's part of the exact sum of values in device memory.

use parlcg_core::Value;
use parlcg_core::internal::Expansions;

const LANES: usize = 4;

/// The total of `count` calls of `next`, apart from what it gives to `spill`.
#[inline(always)]
pub fn add_share<T: Value>(
    count: u32,
    mut next: impl FnMut() -> T,
    spill: &mut impl FnMut(f64),
) -> Expansions<1> {
    let mut expansions = Expansions::<LANES>::ZERO;
    let batch = 4 * LANES as u32;
    for _ in 0..count / batch {
        // Memory is kept busy only if many reads start before the first is needed.
        let mut lanes = || [next(), next(), next(), next()];
        let (first, second, third, fourth) = (lanes(), lanes(), lanes(), lanes());
        expansions.add(first, spill);
        expansions.add(second, spill);
        expansions.add(third, spill);
        expansions.add(fourth, spill);
    }
    let mut left = count % batch;
    while left > 0 {
        let mut lane = |at| if at < left { next() } else { T::default() };
        expansions.add([lane(0), lane(1), lane(2), lane(3)], spill);
        left = left.saturating_sub(LANES as u32);
    }
    let mut total = Expansions::ZERO;
    expansions.finish(&mut |term| total.add([term], spill));
    total
}

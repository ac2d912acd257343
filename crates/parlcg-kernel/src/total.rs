//! One thread's part of the exact sum of values in device memory.

use parlcg_core::internal::Expansions;
use parlcg_core::{Sum, Value};

const LANES: usize = 4;

/// Adds `count` calls of `next` to `sum`, whose count of terms is for the host to put right.
#[inline(always)]
pub fn add_share<T: Value>(sum: &mut Sum, count: u32, mut next: impl FnMut() -> T) {
    let mut expansions = Expansions::<LANES>::ZERO;
    let batch = 2 * LANES as u32;
    for _ in 0..count / batch {
        // Memory is kept busy only if many reads start before the first is needed.
        let first = [next(), next(), next(), next()];
        let second = [next(), next(), next(), next()];
        expansions.add(first, sum);
        expansions.add(second, sum);
    }
    let zero = T::default();
    for _ in 0..count % batch {
        expansions.add([next(), zero, zero, zero], sum);
    }
    expansions.finish(sum);
}

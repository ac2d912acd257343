//! Reaching any index with no squaring, from a table of jumps.

use std::sync::Arc;

use parlcg_core::internal::{Family, Hop, Recurrence, Shape, StaticPieces};
use parlcg_kernel::Source;

use super::{Plan, with_source};

/// An index is read in digits of this many bits, and each digit costs one jump.
const DIGIT_BITS: u32 = 5;
const RADIX: usize = 1 << DIGIT_BITS;

/// Makes short runs of a stream's values at scattered indices.
pub trait Seeker: Send + Sync + std::panic::RefUnwindSafe {
    /// Fills the bytes `out` with the values from index `first` on.
    fn fill(&self, first: u128, out: &mut [u8]);
}

pub fn new(plan: &Plan) -> Arc<dyn Seeker> {
    with_source!(plan, 0, source => Arc::new(Table::new(source)))
}

struct Table<F: Family, S: Shape> {
    source: Source<F, S>,
    /// For each place in an index, the hop for each digit.
    places: Vec<[Hop<F>; RADIX]>,
}

impl<F: Family, S: Shape> Table<F, S> {
    fn new(source: Source<F, S>) -> Self {
        let words = &source.words;
        let mut unit = words.one_step();
        let place = |_| {
            let mut hop = words.identity();
            let digits = std::array::from_fn(|_| {
                let next = words.compose(&hop, &unit);
                std::mem::replace(&mut hop, next)
            });
            unit = hop;
            digits
        };
        Self { places: (0..u128::BITS.div_ceil(DIGIT_BITS)).map(place).collect(), source }
    }
}

impl<F: Family, S: Shape> Seeker for Table<F, S>
where
    Self: std::panic::RefUnwindSafe,
{
    fn fill(&self, first: u128, out: &mut [u8]) {
        // Whole words of the index are read, because a loop of varying length is mispredicted.
        let bits = if first >> u64::BITS == 0 { u64::BITS } else { u128::BITS };
        let (mut cursor, mut rest) = (self.source.start, first);
        for place in &self.places[..bits.div_ceil(DIGIT_BITS) as usize] {
            cursor = self.source.words.apply(&place[rest as usize % RADIX], cursor);
            rest >>= DIGIT_BITS;
        }
        for value in bytemuck::cast_slice_mut(out) {
            *value = self.source.next(&mut cursor, &StaticPieces);
        }
    }
}

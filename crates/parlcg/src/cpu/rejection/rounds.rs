//! Attempts in vector lanes. A value's attempts depend on its word alone. So a round makes one for each
//! value of a block, and the values whose attempts failed are packed together for the next round.

use parlcg_core::internal::rejection::{Attempt, Attempts, Effort};
use parlcg_core::internal::{Plain, Unit};

use crate::cpu::lanes::{Aligned, BLOCK};
use crate::cpu::normal::{KnownNormal, NormalBlock};
use crate::cpu::simd::Vectors;

/// A loop's length is a multiple of this, so that it has no scalar end.
pub const VECTOR: usize = 8;
/// Fewer values than this are finished one at a time.
const WORTH_A_ROUND: usize = 4;

pub type Column<T> = Aligned<[T; BLOCK]>;

/// Values in the making: each one's counter, and the result of its last attempt or NaN.
pub struct Lanes {
    pub counters: Column<u64>,
    pub results: Column<f64>,
}

/// The working memory of the rounds.
pub struct Rounds {
    vectors: Vectors,
    normals: Box<NormalBlock<f64>>,
    /// The values that are left, and where each belongs.
    left: Lanes,
    places: Column<u32>,
}

impl Lanes {
    pub const ZERO: Self = Self { counters: Aligned([0; BLOCK]), results: Aligned([0.0; BLOCK]) };
}

impl Rounds {
    pub fn new(vectors: Vectors) -> Self {
        Self {
            vectors,
            normals: NormalBlock::new(),
            left: Lanes::ZERO,
            places: Aligned([0; BLOCK]),
        }
    }

    /// Gives each of the first `count` lanes the normal value of its next word.
    #[inline(always)]
    pub fn normals(&mut self, counters: &mut Column<u64>, count: usize, out: &mut Column<f64>) {
        let normal = find_normals(self.vectors, &mut self.normals, counters, count);
        for at in 0..whole_vectors(count) {
            let mut attempts = Attempts(counters.0[at]);
            out.0[at] = attempts.normal(&normal(at));
            counters.0[at] = attempts.0;
        }
    }

    /// Makes attempts in the first `count` lanes until each is accepted.
    #[inline(always)]
    pub fn until_accepted<A: Attempt>(
        &mut self,
        lanes: &mut Lanes,
        count: usize,
        method_at: impl Fn(usize) -> A + Copy,
    ) {
        let Self { vectors, normals, left, places } = self;
        let effort = if A::HAS_SQUEEZE { Effort::Squeeze } else { Effort::Lane };
        round(*vectors, normals, (lanes, count), effort, method_at);
        let mut count = places_where(&lanes.results.0, count, f64::is_nan, places);
        for at in 0..count {
            left.counters.0[at] = lanes.counters.0[places.0[at] as usize % BLOCK];
        }
        while count >= WORTH_A_ROUND {
            round(
                *vectors,
                normals,
                (left, count),
                Effort::Lane,
                #[inline(always)]
                |at| method_at(places.0[at] as usize % BLOCK),
            );
            count = scatter(left, count, places, lanes);
        }
        for (&place, &counter) in places.0.iter().zip(&left.counters.0).take(count) {
            let (place, mut attempts) = (place as usize, Attempts(counter));
            lanes.results.0[place] = attempts.by(&method_at(place), &Plain(Unit::Truncated, &[]));
            lanes.counters.0[place] = attempts.0;
        }
    }
}

/// The compiler must see that this is within a block. A loop that might fail a check of its bounds does
/// its last vector one value at a time.
#[inline(always)]
pub fn whole_vectors(count: usize) -> usize {
    count.next_multiple_of(VECTOR).min(BLOCK)
}

#[inline(always)]
fn round<A: Attempt>(
    vectors: Vectors,
    normals: &mut NormalBlock<f64>,
    (lanes, count): (&mut Lanes, usize),
    effort: Effort,
    method_at: impl Fn(usize) -> A,
) {
    let normal =
        find_normals(vectors, normals, &lanes.counters, if A::READS_NORMAL { count } else { 0 });
    let mut failed = 0;
    for at in 0..whole_vectors(count) {
        let mut attempts = Attempts(lanes.counters.0[at]);
        let result = method_at(at).attempt(&mut attempts, &normal(at), effort);
        lanes.results.0[at] = result.unwrap_or(f64::NAN);
        // An attempt that the squeeze left open is made again.
        let is_open = effort == Effort::Squeeze && result.is_none();
        lanes.counters.0[at] = if is_open { lanes.counters.0[at] } else { attempts.0 };
        failed += usize::from(result.is_none());
    }
    // As in `overlapped`, whose closure would keep arrays of parameters out of the vectors.
    std::hint::black_box(failed);
}

#[inline(always)]
fn find_normals<'a>(
    vectors: Vectors,
    block: &'a mut NormalBlock<f64>,
    counters: &Column<u64>,
    count: usize,
) -> impl Fn(usize) -> KnownNormal<f64> + use<'a> {
    if count > 0 {
        for at in 0..whole_vectors(count) {
            block.words[at] = Attempts(counters.0[at]).word();
        }
        block.evaluate(vectors, count);
    }
    #[inline(always)]
    |at| KnownNormal::of(block.words[at], block.lower_tails[at])
}

/// Lists the places among the first `count` whose `items` pass a `test`, and returns how many do.
#[inline(always)]
pub fn places_where<T: Copy>(
    items: &[T; BLOCK],
    count: usize,
    test: impl Fn(T) -> bool,
    places: &mut Column<u32>,
) -> usize {
    let mut found = 0;
    for (first, items) in (0..count).step_by(64).zip(items.as_chunks::<64>().0) {
        let mut mask = (0..64).fold(0u64, |mask, at| mask | u64::from(test(items[at])) << at);
        mask &= u64::MAX >> (first + 64).saturating_sub(count);
        while mask != 0 {
            places.0[found % BLOCK] = first as u32 + mask.trailing_zeros();
            (found, mask) = (found + 1, mask & (mask - 1));
        }
    }
    found
}

/// Puts the values that were `left` in their places, keeps those without a result, and counts them.
fn scatter(left: &mut Lanes, count: usize, places: &mut Column<u32>, lanes: &mut Lanes) -> usize {
    let mut failed = 0;
    for at in 0..count.min(BLOCK) {
        let (place, counter, result) = (places.0[at], left.counters.0[at], left.results.0[at]);
        lanes.counters.0[place as usize % BLOCK] = counter;
        lanes.results.0[place as usize % BLOCK] = result;
        (places.0[failed % BLOCK], left.counters.0[failed % BLOCK]) = (place, counter);
        failed += usize::from(result.is_nan());
    }
    failed
}

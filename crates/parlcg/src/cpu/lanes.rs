//! Lanes of states. Lane j holds the state of word j, and all lanes leap by their number.

use parlcg_core::internal::{Choice, Family, JumpOf, Recurrence, StateOf, Word, Words};

/// Enough that the compiler vectorises the loop over them, where it would unroll a shorter one.
pub const LANES: usize = 128;

/// The values that go through all passes together.
pub const BLOCK: usize = 4 * LANES;

/// Writes the next words of a stream: at most a [`BLOCK`], in whole [`LANES`] until the last call.
pub type Supply<'a, W> = Box<dyn FnMut(&mut [W]) + 'a>;

/// Calls `body` with a copy of `words` whose rule is a constant.
#[inline(always)]
pub fn with_constant_rule<F: Family, W: Word>(words: &Words<F, W>, body: impl FnOnce(Words<F, W>)) {
    words.reading.rule.specialize(
        #[inline(always)]
        |rule| body(words.with_rule(rule)),
    );
}

/// Calls `body` for each item, on several vectors at once, so that long chains of operations overlap.
///
/// The compiler does that only for a loop that keeps a total. So `body` returns any bits of its result.
#[inline(always)]
pub fn overlapped<I: IntoIterator, W: Word>(items: I, mut body: impl FnMut(I::Item) -> W) {
    let mut total = W::default();
    for item in items {
        total = total | body(item);
    }
    std::hint::black_box(total);
}

/// The first state of each lane, and the leap.
pub fn spread<F: Family, W: Word>(
    words: &Words<F, W>,
    first: StateOf<F>,
) -> ([StateOf<F>; LANES], JumpOf<F>) {
    let recurrence = words.family.recurrence();
    let (mut states, mut jump) = ([first; LANES], words.one_step().jump);
    for doubling in 0..LANES.ilog2() {
        let (known, next) = states.split_at_mut(1 << doubling);
        for (next, known) in next.iter_mut().zip(known) {
            *next = recurrence.apply(&jump, *known);
        }
        jump = recurrence.compose(&jump, &jump);
    }
    (states, jump)
}

/// Lanes of 128-bit states, as their halves.
#[repr(C, align(64))]
pub struct WideStates {
    pub high: [u64; LANES],
    pub low: [u64; LANES],
}

impl WideStates {
    pub const ZERO: Self = Self { high: [0; LANES], low: [0; LANES] };

    #[inline(always)]
    pub fn at(&self, lane: usize) -> u128 {
        u128::from(self.high[lane]) << 64 | u128::from(self.low[lane])
    }
}

/// Keeps each vector within one cache line.
#[repr(align(64))]
pub struct Aligned<T>(pub T);

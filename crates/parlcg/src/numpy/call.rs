//! What a back end is given.

use parlcg_core::internal::numpy::{AnyRejection, Rejection, ZIGGURATS};
use parlcg_core::internal::{Binary128, Engine, Output, Word, Words};
use parlcg_core::with_rejection;
use parlcg_kernel::Origin;
use parlcg_kernel::numpy::{AttemptWalker, Worksheet};

/// How words are shared out. It changes no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    /// The fewest words that a worker counts at once.
    pub segment: u32,
    /// The most words that a thread of a GPU counts.
    pub tile: u32,
    /// The words before a segment or tile from which its first attempt is guessed.
    pub run_up: u32,
}

impl Tiling {
    pub const USUAL: Self = Self { segment: 1 << 16, tile: Worksheet::LONGEST_TILE, run_up: 16 };
    /// Guesses wrong wherever an attempt straddles a cut.
    pub const TINY: Self = Self { segment: 64, tile: 32, run_up: 0 };
}

/// One of NumPy's methods, on the words from the start of some attempt on.
#[derive(Clone, Copy)]
pub struct NumpyCall {
    pub rejection: AnyRejection,
    pub value_size: usize,
    pub tiling: Tiling,
    pub(super) engine: Engine<Binary128>,
    pub(super) skipped: u64,
}

impl NumpyCall {
    #[must_use]
    pub fn skipping(&self, words: impl Into<u64>) -> Self {
        Self { skipped: self.skipped + words.into(), ..*self }
    }

    pub fn origin<W: Word>(&self) -> Origin<Binary128, W> {
        let output = if W::BITS == 32 { Output::U32 } else { Output::U64 };
        let (words, start) = Words::new(&self.engine, output, self.skipped.into(), 1);
        Origin { words, start }
    }

    /// Whether every word gives a value, so that nothing needs counting.
    pub fn never_rejects(&self) -> bool {
        self.waste() == 0.0
    }

    /// Enough words for so many values, nearly always.
    pub fn words_for(&self, values: u64) -> u64 {
        let wasted = (values as f64 * self.waste() / (1.0 - self.waste())) as u64;
        values + wasted + 8 * wasted.isqrt()
    }

    /// Guesses where the first attempt from `position` on starts.
    pub fn guess_start(&self, position: u32) -> u32 {
        let from = position.saturating_sub(self.tiling.run_up);
        with_rejection!(self.rejection, it => {
            let mut attempts = self.attempts(it, from);
            attempts.reach(position);
            attempts.position
        })
    }

    /// Where the attempts from `position` on have given so many values.
    pub fn end_of_values(&self, position: u32, values: u32) -> u32 {
        with_rejection!(self.rejection, it => {
            let mut attempts = self.attempts(it, position);
            (0..values).for_each(|_| while !attempts.succeeds() {});
            attempts.position
        })
    }

    fn attempts<R: Rejection>(&self, rejection: R, position: u32) -> AttemptWalker<'static, R> {
        let origin = self.skipping(position).origin();
        AttemptWalker { rejection, tables: &ZIGGURATS, origin, position }
    }

    fn waste(&self) -> f64 {
        with_rejection!(self.rejection, it => it.waste())
    }
}

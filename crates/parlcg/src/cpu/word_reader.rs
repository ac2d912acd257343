//! NumPy's words, to take at any pace.

use parlcg_core::internal::Word;
use parlcg_core::internal::numpy::{Rejection, ZIGGURATS};

use super::lanes::{Aligned, BLOCK, Supply};
use super::simd::Vectors;
use super::supply::wide;
use crate::numpy::NumpyCall;

pub struct WordReader<W> {
    supply: Supply<'static, W>,
    block: Aligned<[W; BLOCK]>,
    /// The words that have been supplied, and how many of them are still to take.
    supplied: u64,
    unread: usize,
}

impl<W: Word> WordReader<W> {
    pub fn new(vectors: Vectors, call: &NumpyCall) -> Self {
        let block = Aligned([W::default(); BLOCK]);
        Self { supply: wide(vectors, call.origin()), block, supplied: 0, unread: 0 }
    }

    /// Puts `word` before all others. It does not count as taken.
    pub fn preceded_by(mut self, word: W) -> Self {
        (self.block.0[BLOCK - 1], self.unread) = (word, 1);
        self
    }

    #[inline(always)]
    pub fn taken(&self) -> u64 {
        self.supplied - self.unread as u64
    }

    /// From one to `most` of the next words.
    #[inline(always)]
    pub fn peek(&mut self, most: usize) -> &[W] {
        if self.unread == 0 {
            (self.supply)(&mut self.block.0);
            (self.supplied, self.unread) = (self.supplied + BLOCK as u64, BLOCK);
        }
        &self.block.0[BLOCK - self.unread..][..most.min(self.unread)]
    }

    #[inline(always)]
    pub fn skip(&mut self, words: usize) {
        self.unread -= words;
    }

    #[inline(always)]
    pub fn next(&mut self) -> W {
        let word = self.peek(1)[0];
        self.skip(1);
        word
    }

    /// Makes the next attempt, whose proposal does not simply stand.
    #[inline(always)]
    pub fn settle<R: Rejection<Word = W>>(&mut self, rejection: R) -> Option<R::Bits> {
        rejection.settle(&ZIGGURATS, self.next(), || self.next())
    }
}

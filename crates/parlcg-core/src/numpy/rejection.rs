//! What NumPy's methods have in common.

use super::Ziggurats;
use crate::arithmetic::Word;

/// A method that makes attempts until one gives a value. `tables` is always
/// [`ZIGGURATS`](super::ZIGGURATS) or a copy, and `next` gives the words after an attempt's first.
pub trait Rejection: Copy + Send + Sync + 'static {
    /// What it reads.
    type Word: Word;
    /// The bits of a value.
    type Bits: Word;
    /// Whether an attempt can take more than one word.
    const READS_ON: bool = false;

    /// The value that `word` proposes, and whether that stands without more ado.
    fn propose(&self, tables: &Ziggurats, word: Self::Word) -> (Self::Bits, bool);

    /// The outcome of an attempt whose proposal does not simply stand.
    #[inline(always)]
    fn settle(
        &self,
        _tables: &Ziggurats,
        _word: Self::Word,
        _next: impl FnMut() -> Self::Word,
    ) -> Option<Self::Bits> {
        None
    }

    /// The value of an attempt that is known to give one.
    #[inline(always)]
    fn accepted(
        &self,
        tables: &Ziggurats,
        word: Self::Word,
        _next: impl FnMut() -> Self::Word,
    ) -> Self::Bits {
        self.propose(tables, word).0
    }

    /// The share of words that give no value, roughly; but 0 only if there are none.
    fn waste(&self) -> f64 {
        0.0
    }
}

//! Making one attempt at a value at a time, so that a GPU can gather the values that need another.

use core::cell::Cell;

use super::attempts::{Attempt, Attempts, Effort};
use super::sampler::{Context, Sampler};
use crate::arithmetic::Word;
use crate::value::Real;

/// How hard a value is tried, and what has become of that.
pub struct Deferral {
    word: u64,
    is_first: bool,
    /// The word to try next, once an attempt has failed.
    next: Cell<Option<u64>>,
}

impl Deferral {
    /// Makes one attempt, and notes if it fails; the result is then unused. Returns `None` if the caller
    /// must instead go on until an attempt is accepted.
    #[inline(always)]
    pub(super) fn attempt<A: Attempt>(
        &self,
        attempts: &mut Attempts,
        method: &A,
        context: &impl Context,
    ) -> Option<f64> {
        // If the first thing drawn is a rejected attempt, the counter after it is a word with the same
        // value. After other draws no word says where to go on, so a later try must finish.
        let can_resume = attempts.0 == self.word;
        if !(self.is_first || can_resume) {
            return None;
        }
        let effort = if self.is_first && A::HAS_SQUEEZE { Effort::Squeeze } else { Effort::Single };
        let result = method.attempt(attempts, context, effort);
        if result.is_none() {
            let is_rejected = can_resume && effort == Effort::Single;
            self.next.set(Some(if is_rejected { attempts.0 } else { self.word }));
        }
        Some(result.unwrap_or(0.0))
    }
}

/// The value for `word`, by a sampler that rejects. A first try makes only the short tests.
///
/// # Errors
/// If an attempt fails: a word that has the same value, for another try.
#[inline(always)]
pub fn sample_or_defer<S: Sampler>(
    sampler: &S,
    word: u64,
    is_first: bool,
    context: &impl Context,
) -> Result<S::Value, u64> {
    let deferral = Deferral { word, is_first, next: None.into() };
    let value = sampler.sample(Word::from_low(word), &Deferring(context, &deferral));
    deferral.next.get().map_or(Ok(value), Err)
}

struct Deferring<'a, C>(&'a C, &'a Deferral);

impl<C: Context> Context for Deferring<'_, C> {
    #[inline(always)]
    fn unit<F: Real>(&self, word: F::Bits) -> F {
        self.0.unit(word)
    }

    #[inline(always)]
    fn normal<F: Real>(&self, word: F::Bits) -> F {
        self.0.normal(word)
    }

    #[inline(always)]
    fn entry(&self, position: u32) -> u64 {
        self.0.entry(position)
    }

    #[inline(always)]
    fn byte(&self, position: u32) -> u32 {
        self.0.byte(position)
    }

    #[inline(always)]
    fn deferral(&self) -> Option<&Deferral> {
        Some(self.1)
    }
}

//! Making only one short attempt at a value, so that a GPU can gather those that need more.

use core::cell::Cell;

use super::sampler::{Context, Sampler};
use crate::arithmetic::Word;
use crate::value::Real;

/// What has become of a value's attempts.
pub struct Deferral {
    has_failed: Cell<bool>,
    /// A word that has the same value.
    word: Cell<u64>,
}

impl Deferral {
    /// Notes a failure. The word `later`, if there is one, gives the value with one attempt less.
    #[inline(always)]
    pub fn fail(&self, later: Option<u64>) {
        self.has_failed.set(true);
        self.word.set(later.unwrap_or(self.word.get()));
    }
}

/// The value for `word`, by a sampler that rejects.
///
/// # Errors
/// If a short attempt does not find it: a word for which [`Sampler::sample`] gives it.
#[inline(always)]
pub fn sample_or_defer<S: Sampler>(
    sampler: &S,
    word: u64,
    context: &impl Context,
) -> Result<S::Value, u64> {
    let deferral = Deferral { has_failed: false.into(), word: word.into() };
    let value = sampler.sample(Word::from_low(word), &Deferring(context, &deferral));
    if deferral.has_failed.get() { Err(deferral.word.get()) } else { Ok(value) }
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
    fn deferral(&self) -> Option<&Deferral> {
        Some(self.1)
    }
}

//! Normal values in passes, because compilers vectorise their table lookup badly.

use parlcg_core::internal::normal::{locate, mirror, piece};
use parlcg_core::internal::{Context, Real, Unit, Word, polynomial};

use super::lanes::BLOCK;
use super::simd::Vectors;

/// Words, and the lower tail of the normal value of each.
#[repr(C, align(64))]
pub struct NormalBlock<F: Real> {
    pub words: [F::Bits; BLOCK],
    pub lower_tails: [F; BLOCK],
    #[cfg(target_arch = "x86_64")]
    lookup: super::x86::Lookup,
}

impl<F: Real> NormalBlock<F> {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            words: [0.into(); BLOCK],
            lower_tails: [F::from_f64(0.0); BLOCK],
            #[cfg(target_arch = "x86_64")]
            lookup: super::x86::Lookup::new(),
        })
    }

    /// Finds the lower tails of at least the first `count` words.
    #[inline(never)]
    pub fn evaluate(&mut self, vectors: Vectors, count: usize) {
        #[cfg(target_arch = "x86_64")]
        if !matches!(vectors, Vectors::Portable) {
            return self.lookup.evaluate(vectors, &self.words, &mut self.lower_tails, count);
        }
        vectors.run(|| {
            for (lower, &word) in self.lower_tails.iter_mut().zip(&self.words[..count]) {
                let (index, x) = locate::<F>(word);
                *lower = polynomial(piece(index), x);
            }
        });
    }
}

/// The context of a word whose normal value has been found.
pub struct KnownNormal<F>(pub F);

impl<F: Real> KnownNormal<F> {
    #[inline(always)]
    pub fn of(word: impl Word, lower_tail: F) -> Self {
        Self(mirror(Word::from_low(word), lower_tail))
    }
}

impl<F: Real> Context for KnownNormal<F> {
    #[inline(always)]
    fn unit<G: Real>(&self, word: G::Bits) -> G {
        Unit::Truncated.of(word)
    }

    #[inline(always)]
    fn normal<G: Real>(&self, _: G::Bits) -> G {
        bytemuck::cast(self.0)
    }

    fn entry(&self, _: u32) -> u64 {
        unreachable!("a sampler that reads a normal has no table")
    }
}

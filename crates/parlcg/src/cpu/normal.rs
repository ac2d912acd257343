//! The normal distribution in three passes, because compilers vectorise its table lookup badly.

use parlcg_core::internal::normal::{locate, mirror, polynomial};
use parlcg_core::internal::{Form, Pieces, Real, Scaled, StaticPieces};

use super::Vectors;
use super::lanes::{Aligned, Supply};
use super::producer::{BLOCK, Producer};

/// A float type whose polynomial pieces the vector units can look up.
pub trait Tabled: Real {
    /// Replaces each argument by the value of its piece there. Lengths are multiples of 16.
    #[inline(always)]
    fn evaluate(_: Vectors, pieces: &[u32], arguments: &mut [Self]) {
        evaluate_singly(pieces, arguments);
    }
}

#[cfg(not(target_arch = "x86_64"))]
impl<F: Real> Tabled for F {}

#[inline(always)]
pub fn evaluate_singly<F: Real>(pieces: &[u32], arguments: &mut [F]) {
    for (&piece, x) in pieces.iter().zip(arguments) {
        *x = polynomial(StaticPieces.get::<F>(piece).as_ref(), *x);
    }
}

pub fn producer<F: Tabled>(
    vectors: Vectors,
    shape: Scaled<F>,
    mut supply: Supply<F::Bits>,
) -> Producer {
    let mut scratch = Box::new(Aligned(([0; BLOCK], [F::from_f64(0.0); BLOCK])));
    Box::new(move |out| {
        let words = bytemuck::cast_slice_mut(out);
        supply(words);
        let (pieces, arguments) = &mut scratch.0;
        vectors.run(
            #[inline(always)]
            || quantiles(vectors, shape, words, pieces, arguments),
        );
    })
}

#[inline(always)]
fn quantiles<F: Tabled>(
    vectors: Vectors,
    shape: Scaled<F>,
    words: &mut [F::Bits],
    pieces: &mut [u32],
    arguments: &mut [F],
) {
    for ((&word, piece), x) in words.iter().zip(&mut *pieces).zip(&mut *arguments) {
        (*piece, *x) = locate(word);
    }
    let padded = words.len().next_multiple_of(16);
    F::evaluate(vectors, &pieces[..padded], &mut arguments[..padded]);
    for (word, &lower) in words.iter_mut().zip(&*arguments) {
        let z = mirror(*word, lower);
        *word = if shape.form == Form::Normal { shape.stretch(z) } else { z }.to_word();
    }
}

//! The normal distribution in three passes, because compilers vectorise its table lookup badly.

use parlcg_core::internal::normal::{locate, mirror, polynomial};
use parlcg_core::internal::{Form, Pieces, Real, Scaled, StaticPieces};

use super::Vectors;
use super::lanes::Supply;
use super::producer::{BLOCK, Producer};

/// A float type whose polynomial pieces the vector units can look up.
pub trait Tabled: Real {
    /// Replaces each argument by the value of its piece there. The arguments are aligned for
    /// vectors, and their number is a multiple of 64.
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
        *x = polynomial(StaticPieces.get::<F>(piece / piece_bytes::<F>()).as_ref(), *x);
    }
}

/// Pieces are noted by their offset in bytes, which spares each lookup a shift.
#[inline(always)]
fn piece_bytes<F: Real>() -> u32 {
    size_of::<F::Piece>() as u32
}

/// What the passes hand on.
#[repr(C, align(64))]
struct Scratch<F: Real> {
    words: [F::Bits; BLOCK],
    pieces: [u32; BLOCK],
    arguments: [F; BLOCK],
}

pub fn producer<F: Tabled>(
    vectors: Vectors,
    shape: Scaled<F>,
    mut supply: Supply<F::Bits>,
) -> Producer {
    let (words, arguments) = ([0.into(); BLOCK], [F::from_f64(0.0); BLOCK]);
    let mut scratch = Box::new(Scratch { words, pieces: [0; BLOCK], arguments });
    Box::new(move |out| {
        let out = bytemuck::cast_slice_mut(out);
        supply(&mut scratch.words[..out.len()]);
        vectors.run(
            #[inline(always)]
            || quantiles(vectors, shape, &mut scratch, out),
        );
    })
}

#[inline(always)]
fn quantiles<F: Tabled>(
    vectors: Vectors,
    shape: Scaled<F>,
    scratch: &mut Scratch<F>,
    out: &mut [F],
) {
    let Scratch { words, pieces, arguments } = scratch;
    let padded = out.len().next_multiple_of(64);
    for ((&word, piece), x) in words[..padded].iter().zip(&mut *pieces).zip(&mut *arguments) {
        let index;
        (index, *x) = locate(word);
        *piece = index * piece_bytes::<F>();
    }
    F::evaluate(vectors, &pieces[..padded], &mut arguments[..padded]);
    for ((value, &word), &lower) in out.iter_mut().zip(&*words).zip(&*arguments) {
        let z = mirror(word, lower);
        *value = if shape.form == Form::Normal { shape.stretch(z) } else { z };
    }
}

//! Looking up polynomial pieces. Loading each lane's piece whole and transposing is several times
//! faster than a gather for each coefficient.

use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::ops::{Add, Mul};

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use fearless_simd::{SimdInto, f32x8, f32x16, f64x4, f64x8};
use parlcg_core::internal::normal::{self, locate, piece_bytes};
use parlcg_core::internal::{Real, polynomial};

use crate::cpu::lanes::BLOCK;
use crate::cpu::simd::Vectors;

/// Room for the offsets of a block's pieces. Bytes, unlike indices, spare each lookup a shift.
#[repr(C, align(64))]
pub struct Lookup([u32; BLOCK]);

impl Lookup {
    pub fn new() -> Self {
        Self([0; BLOCK])
    }

    /// Writes the polynomial's value for at least `count` words. `values` must be aligned for
    /// vectors, and `vectors` not portable.
    pub fn evaluate<F: Real>(
        &mut self,
        vectors: Vectors,
        words: &[F::Bits; BLOCK],
        values: &mut [F; BLOCK],
        count: usize,
    ) {
        let values = &mut values[..count.next_multiple_of(64)];
        vectors.run(
            #[inline(always)]
            || match (vectors, size_of::<F>()) {
                (Vectors::Avx512(it), 4) => f32_avx512(it, self.locate(words, values)),
                (Vectors::Avx512(it), _) => f64_avx512(it, self.locate(words, values)),
                (Vectors::Avx2(it), 4) => f32_avx2(it, self.locate(words, values)),
                (Vectors::Avx2(it), _) => f64_avx2(it, self.locate(words, values)),
                (Vectors::Portable, _) => unreachable!(),
            },
        );
    }

    /// The pieces of `words`, and their arguments in `values`. `G` is `F` by its own name.
    #[inline(always)]
    fn locate<'a, F: Real, G: Real>(
        &'a mut self,
        words: &[F::Bits],
        values: &'a mut [F],
    ) -> (Located<'a, G>, &'a mut [G]) {
        let (words, arguments): (&[G::Bits], &mut [G]) =
            (cast_slice(words), cast_slice_mut(values));
        let offsets = &mut self.0[..arguments.len()];
        for ((&word, offset), x) in words.iter().zip(&mut *offsets).zip(&mut *arguments) {
            let index;
            (index, *x) = locate(word);
            *offset = index * piece_bytes::<G>();
        }
        (Located(offsets, PhantomData), arguments)
    }
}

/// The offsets of some of `F`'s pieces. Only [`Lookup::locate`] finds them, so each is in the table.
#[derive(Clone, Copy)]
struct Located<'a, F>(&'a [u32], PhantomData<F>);

impl<F: Real> Located<'_, F> {
    #[inline(always)]
    fn chunks(self, lanes: usize) -> impl Iterator<Item = Self> {
        self.0.chunks_exact(lanes).map(|offsets| Self(offsets, PhantomData))
    }

    /// Vector number `part` of the coefficients of the piece of `lane`.
    #[inline(always)]
    fn load<V: Pod>(self, lane: usize, part: usize) -> V {
        // Loads limit the rate, so one serves two lanes.
        let pair: u64 = pod_read_unaligned(cast_slice(&self.0[lane & !1..][..2]));
        let offset = (pair >> (32 * (lane & 1))) as u32 as usize + part * size_of::<V>();
        assert!((part + 1) * size_of::<V>() <= piece_bytes::<F>() as usize);
        // SAFETY: the piece is in the table, which is floats, and the part is in the piece.
        unsafe { normal::pieces::<F>().as_ptr().byte_add(offset).cast::<V>().read_unaligned() }
    }
}

fearless_simd::kernel!(
    #[inline(always)]
    fn f32_avx512(avx512: Avx512, located: (Located<'_, f32>, &mut [f32])) {
        let (pieces, arguments) = located;
        let vector = |x: __m512| -> f32x16<_> { x.simd_into(avx512) };
        for (pieces, x) in pieces.chunks(16).zip(cast_slice_mut::<_, [f32; 16]>(arguments)) {
            // Not a closure, which the compiler may decline to inline.
            macro_rules! every_fourth {
                ($lane:literal) => {{
                    let piece = |lane: usize| pieces.load::<__m128>($lane + lane, 0);
                    let rows = _mm512_broadcast_f32x4(piece(0));
                    let rows = _mm512_mask_broadcast_f32x4(rows, 0x00F0, piece(4));
                    let rows = _mm512_mask_broadcast_f32x4(rows, 0x0F00, piece(8));
                    _mm512_mask_broadcast_f32x4(rows, 0xF000, piece(12))
                }};
            }
            let zip = |a, b| (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
            let (even, odd) =
                (zip(every_fourth!(0), every_fourth!(2)), zip(every_fourth!(1), every_fourth!(3)));
            let ((c0, c1), (c2, c3)) = (zip(even.0, odd.0), zip(even.1, odd.1));
            let coefficients = [vector(c0), vector(c1), vector(c2), vector(c3)];
            *x = polynomial(&coefficients, vector(cast(*x))).into();
        }
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn f32_avx2(avx2: Avx2, located: (Located<'_, f32>, &mut [f32])) {
        let (pieces, arguments) = located;
        let vector = |x: __m256| -> f32x8<_> { x.simd_into(avx2) };
        for (pieces, x) in pieces.chunks(8).zip(cast_slice_mut::<_, [f32; 8]>(arguments)) {
            let piece = |lane: usize| pieces.load::<__m128>(lane, 0);
            let every_fourth = |lane| _mm256_set_m128(piece(lane + 4), piece(lane));
            let zip = |a, b| (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (even, odd) =
                (zip(every_fourth(0), every_fourth(2)), zip(every_fourth(1), every_fourth(3)));
            let ((c0, c1), (c2, c3)) = (zip(even.0, odd.0), zip(even.1, odd.1));
            let coefficients = [vector(c0), vector(c1), vector(c2), vector(c3)];
            *x = polynomial(&coefficients, vector(cast(*x))).into();
        }
    }
);

/// Four vectors. A polynomial of degree 7 is a long chain of dependent operations, and a CPU
/// overlaps such chains only if they are close together in the code.
#[derive(Clone, Copy)]
struct Abreast<V>([V; 4]);

macro_rules! impl_abreast {
    ($($operator:ident $method:ident),+) => {$(
        impl<V: $operator<Output = V>> $operator for Abreast<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self([e, f, g, h]): Self) -> Self {
                let Self([a, b, c, d]) = self;
                Self([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }
    )+};
}
impl_abreast!(Add add, Mul mul);

fearless_simd::kernel!(
    #[inline(always)]
    fn f64_avx512(avx512: Avx512, located: (Located<'_, f64>, &mut [f64])) {
        let (pieces, arguments) = located;
        let vector = |x: __m512d| -> f64x8<_> { x.simd_into(avx512) };
        let zip = |a, b| (_mm512_unpacklo_pd(a, b), _mm512_unpackhi_pd(a, b));
        let evens = |a, b| vector(_mm512_shuffle_f64x2::<0b10_00_10_00>(a, b));
        let odds = |a, b| vector(_mm512_shuffle_f64x2::<0b11_01_11_01>(a, b));
        let batches = cast_slice_mut::<_, [__m512d; 4]>(arguments);
        for (pieces, batch) in pieces.chunks(32).zip(batches) {
            let x = Abreast(batch.map(vector));
            let mut coefficients = [x; 8];
            for part in [1, 0] {
                for (place, pieces) in pieces.chunks(8).enumerate() {
                    let piece = |lane: usize| pieces.load::<__m256d>(lane, part);
                    let two = |lane| {
                        _mm512_insertf64x4::<1>(
                            _mm512_castpd256_pd512(piece(lane)),
                            piece(lane + 2),
                        )
                    };
                    let ((a, c), (b, d)) = (zip(two(0), two(1)), zip(two(4), two(5)));
                    let four = [evens(a, b), evens(c, d), odds(a, b), odds(c, d)];
                    for (degree, coefficient) in (4 * part..).zip(four) {
                        coefficients[degree].0[place] = coefficient;
                    }
                }
            }
            *batch = polynomial(&coefficients, x).0.map(Into::into);
        }
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn f64_avx2(avx2: Avx2, located: (Located<'_, f64>, &mut [f64])) {
        let (pieces, arguments) = located;
        let vector = |x: __m256d| -> f64x4<_> { x.simd_into(avx2) };
        let batches = cast_slice_mut::<_, [__m256d; 4]>(arguments);
        for (pieces, batch) in pieces.chunks(16).zip(batches) {
            let x = Abreast(batch.map(vector));
            let mut coefficients = [x; 8];
            for (place, pieces) in pieces.chunks(4).enumerate() {
                for part in 0..4 {
                    let piece = |lane: usize| pieces.load::<__m128d>(lane, part);
                    let even = _mm256_set_m128d(piece(2), piece(0));
                    let odd = _mm256_set_m128d(piece(3), piece(1));
                    coefficients[2 * part].0[place] = vector(_mm256_unpacklo_pd(even, odd));
                    coefficients[2 * part + 1].0[place] = vector(_mm256_unpackhi_pd(even, odd));
                }
            }
            *batch = polynomial(&coefficients, x).0.map(Into::into);
        }
    }
);

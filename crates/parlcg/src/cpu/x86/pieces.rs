//! Looking up polynomial pieces. Loading each lane's piece whole and transposing is several times
//! faster than a gather for each coefficient.

use std::arch::x86_64::*;
use std::ops::{Add, Mul};

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use fearless_simd::{SimdInto, f32x8, f32x16, f64x4, f64x8};
use parlcg_core::internal::Real;
use parlcg_core::internal::normal::polynomial;

use crate::cpu::Vectors;
use crate::cpu::normal::{Tabled, evaluate_singly};

macro_rules! impl_tabled {
    ($float:ty, $avx512:ident, $avx2:ident) => {
        impl Tabled for $float {
            #[inline(always)]
            fn evaluate(vectors: Vectors, pieces: &[u32], arguments: &mut [Self]) {
                match vectors {
                    Vectors::Avx512(avx512) => $avx512(avx512, pieces, arguments),
                    Vectors::Avx2(avx2) => $avx2(avx2, pieces, arguments),
                    Vectors::Portable => evaluate_singly(pieces, arguments),
                }
            }
        }
    };
}
impl_tabled!(f32, f32_avx512, f32_avx2);
impl_tabled!(f64, f64_avx512, f64_avx2);

/// Vector number `part` of the coefficients of the piece of `lane`.
#[inline(always)]
fn load<F: Real, V: Pod>(pieces: &[u32], lane: usize, part: usize) -> V {
    // Loads limit the rate, so one serves two lanes.
    let pair: u64 = pod_read_unaligned(cast_slice(&pieces[lane & !1..][..2]));
    let piece = (pair >> (32 * (lane & 1))) as u32;
    let table: &[F::Piece] = F::normal_pieces();
    let offset = piece as usize + part * size_of::<V>();
    debug_assert!(offset + size_of::<V>() <= size_of_val(table));
    // SAFETY: pieces come from `locate`, whose results are all within the table, which is floats.
    unsafe { table.as_ptr().byte_add(offset).cast::<V>().read_unaligned() }
}

fearless_simd::kernel!(
    #[inline(always)]
    fn f32_avx512(avx512: Avx512, pieces: &[u32], arguments: &mut [f32]) {
        let vector = |x: __m512| -> f32x16<_> { x.simd_into(avx512) };
        for (pieces, x) in pieces.chunks_exact(16).zip(cast_slice_mut::<_, [f32; 16]>(arguments)) {
            let piece = |lane: usize| load::<f32, __m128>(pieces, lane, 0);
            let every_fourth = |lane| {
                let rows = _mm512_broadcast_f32x4(piece(lane));
                let rows = _mm512_mask_broadcast_f32x4(rows, 0x00F0, piece(lane + 4));
                let rows = _mm512_mask_broadcast_f32x4(rows, 0x0F00, piece(lane + 8));
                _mm512_mask_broadcast_f32x4(rows, 0xF000, piece(lane + 12))
            };
            let zip = |a, b| (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
            let (even, odd) =
                (zip(every_fourth(0), every_fourth(2)), zip(every_fourth(1), every_fourth(3)));
            let ((c0, c1), (c2, c3)) = (zip(even.0, odd.0), zip(even.1, odd.1));
            let coefficients = [vector(c0), vector(c1), vector(c2), vector(c3)];
            *x = polynomial(&coefficients, vector(cast(*x))).into();
        }
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn f32_avx2(avx2: Avx2, pieces: &[u32], arguments: &mut [f32]) {
        let vector = |x: __m256| -> f32x8<_> { x.simd_into(avx2) };
        for (pieces, x) in pieces.chunks_exact(8).zip(cast_slice_mut::<_, [f32; 8]>(arguments)) {
            let piece = |lane: usize| load::<f32, __m128>(pieces, lane, 0);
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
    fn f64_avx512(avx512: Avx512, pieces: &[u32], arguments: &mut [f64]) {
        let vector = |x: __m512d| -> f64x8<_> { x.simd_into(avx512) };
        let zip = |a, b| (_mm512_unpacklo_pd(a, b), _mm512_unpackhi_pd(a, b));
        let evens = |a, b| vector(_mm512_shuffle_f64x2::<0b10_00_10_00>(a, b));
        let odds = |a, b| vector(_mm512_shuffle_f64x2::<0b11_01_11_01>(a, b));
        let batches = cast_slice_mut::<_, [__m512d; 4]>(arguments);
        for (pieces, batch) in pieces.chunks_exact(32).zip(batches) {
            let x = Abreast(batch.map(vector));
            let mut coefficients = [x; 8];
            for part in [1, 0] {
                for (place, pieces) in pieces.chunks_exact(8).enumerate() {
                    let piece = |lane: usize| load::<f64, __m256d>(pieces, lane, part);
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
    fn f64_avx2(avx2: Avx2, pieces: &[u32], arguments: &mut [f64]) {
        let vector = |x: __m256d| -> f64x4<_> { x.simd_into(avx2) };
        let batches = cast_slice_mut::<_, [__m256d; 4]>(arguments);
        for (pieces, batch) in pieces.chunks_exact(16).zip(batches) {
            let x = Abreast(batch.map(vector));
            let mut coefficients = [x; 8];
            for (place, pieces) in pieces.chunks_exact(4).enumerate() {
                for part in 0..4 {
                    let piece = |lane: usize| load::<f64, __m128d>(pieces, lane, part);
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

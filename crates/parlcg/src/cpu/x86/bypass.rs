//! Stores that go past the cache.

use std::arch::x86_64::{__m256i, _mm_sfence, _mm256_stream_si256};

use fearless_simd::{Avx2, Level};

use crate::cpu::simd::Vectors;

pub struct Bypass(Avx2);

impl Bypass {
    pub fn new(vectors: Vectors) -> Option<Self> {
        let allowed = !matches!(vectors, Vectors::Portable);
        Level::new().as_avx2().filter(|_| allowed).map(Self)
    }

    /// Fills `out` with what `produce` writes to `block`. Both must be aligned for vectors.
    pub fn write_blocks(
        &mut self,
        out: &mut [u8],
        block: &mut [u8],
        produce: &mut dyn FnMut(&mut [u8]),
    ) {
        // Nothing else may touch `out` until the stores are fenced, even after a panic.
        struct Fence;
        impl Drop for Fence {
            fn drop(&mut self) {
                // SAFETY: every x86-64 has this instruction.
                unsafe { _mm_sfence() }
            }
        }
        let _fence = Fence;
        let mut blocks = out.chunks_exact_mut(block.len());
        for out in &mut blocks {
            produce(block);
            copy(self.0, bytemuck::cast_slice(block), bytemuck::cast_slice_mut(out));
        }
        produce(blocks.into_remainder());
    }
}

fearless_simd::kernel!(
    fn copy(_avx2: Avx2, from: &[__m256i], to: &mut [__m256i]) {
        for (from, to) in from.iter().zip(to) {
            // SAFETY: a reference is aligned, and the caller fences before `to` is used again.
            unsafe { _mm256_stream_si256(to, *from) }
        }
    }
);

//! Choosing an instruction set at run time.

use std::fmt;

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Avx2, Avx512, Level, Simd as _};

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// AVX-512 with IFMA: Intel since Ice Lake, AMD since Zen 4.
    Avx512,
    /// AVX2.
    Avx2,
    /// Whatever the program was compiled for, such as SSE2 or Neon.
    Portable,
}

impl Simd {
    /// The sets that this CPU has, widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [Self::Avx512, Self::Avx2, Self::Portable];
        all.into_iter().filter(|&simd| Vectors::of(simd).is_some())
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Portable => "portable",
        })
    }
}

/// A [`Simd`] with the proof that this CPU has it.
#[derive(Clone, Copy, Debug)]
pub enum Vectors {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Portable,
}

impl Vectors {
    pub fn of(simd: Simd) -> Option<Self> {
        match simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => Level::new().as_avx2().map(Self::Avx2),
            _ => (simd == Simd::Portable).then_some(Self::Portable),
        }
    }

    pub fn widest() -> Self {
        Self::of(Simd::Avx512).or_else(|| Self::of(Simd::Avx2)).unwrap_or(Self::Portable)
    }

    pub fn simd(self) -> Simd {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Simd::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Simd::Avx2,
            Self::Portable => Simd::Portable,
        }
    }

    /// Runs `body`, compiled for these instructions. It must be marked `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, body: impl FnOnce() -> R) -> R {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(avx512) => avx512.vectorize(body),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.vectorize(body),
            Self::Portable => body(),
        }
    }
}

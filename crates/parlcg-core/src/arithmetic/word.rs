//! The unsigned integers that states and values are made of.

use core::fmt::Debug;
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// `u32`, `u64` or `u128`.
pub trait Word:
    bytemuck::Pod
    + Default
    + Debug
    + Ord
    + Send
    + Sync
    + From<u32>
    + Into<u128>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + 'static
{
    /// The width.
    const BITS: u32;

    /// As many words as fill 16 bytes, a GPU's widest store.
    type Group: Copy + AsRef<[Self]>;

    /// Builds a group with no loop, so that it stays in registers.
    fn group(word: impl FnMut(u32) -> Self) -> Self::Group;

    /// The low bits of `wide`.
    fn from_low(wide: impl Into<u128>) -> Self;

    /// The high bits of `wide`.
    #[inline(always)]
    fn from_high(wide: u64) -> Self {
        Self::from_low(wide >> 64u32.saturating_sub(Self::BITS))
    }

    /// `self + other`, modulo 2^`BITS`.
    fn wrapping_add(self, other: Self) -> Self;
    /// `self - other`, modulo 2^`BITS`.
    fn wrapping_sub(self, other: Self) -> Self;
    /// `self * other`, modulo 2^`BITS`.
    fn wrapping_mul(self, other: Self) -> Self;
    /// The number of zeros above the highest set bit.
    fn leading_zeros(self) -> u32;
}

macro_rules! impl_word {
    ($word:ty, [$($position:literal),+]) => {
        impl Word for $word {
            const BITS: u32 = <$word>::BITS;
            type Group = [Self; 16 / size_of::<Self>()];

            #[inline(always)]
            fn group(mut word: impl FnMut(u32) -> Self) -> Self::Group {
                [$(word($position)),+]
            }
            #[inline(always)]
            fn from_low(wide: impl Into<u128>) -> Self {
                wide.into() as Self
            }
            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn wrapping_sub(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline(always)]
            fn wrapping_mul(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
            #[inline(always)]
            fn leading_zeros(self) -> u32 {
                self.leading_zeros()
            }
        }
    };
}
impl_word!(u32, [0, 1, 2, 3]);
impl_word!(u64, [0, 1]);
impl_word!(u128, [0]);

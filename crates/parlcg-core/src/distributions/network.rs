//! A keyed bijection of the numbers below n.
//!
//! It is a Feistel network on a rectangle that barely holds them, as in Black and Rogaway's
//! "Ciphers with arbitrary finite domains" (2002). Rounds add, and do not exclusive-or, so that odd
//! permutations are as likely as even ones.

use crate::ParameterError;
use crate::split_mix::{GOLDEN, mix};

/// The rounds leave a pair of elements within about 2^-`MIXING_BITS` of a random pair.
const MIXING_BITS: u32 = 24;

/// A number is high·2^`low_bits` + low, with high below `highs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Network {
    count: u64,
    key: u64,
    key_step: u64,
    low_bits: u32,
    highs: u32,
    double_rounds: u32,
}

impl Network {
    /// The network for `count` elements, which has yet to be [keyed](Network::keyed).
    ///
    /// # Errors
    /// If `count` exceeds 2^63.
    #[inline]
    pub fn new(count: u128) -> Result<Self, ParameterError> {
        ParameterError::check_at_most("n", count, 1 << 63)?;
        let count = count as u64;
        let last = count.max(2) - 1;
        let low_bits = (last.ilog2() + 1).div_ceil(2);
        let highs = (last >> low_bits) as u32 + 1;
        let double_rounds = 2 + MIXING_BITS.div_ceil(highs.ilog2().max(1));
        Ok(Self { count, key: 0, key_step: 0, low_bits, highs, double_rounds })
    }

    /// The network for the two words of a key, of which the first is the high half.
    #[inline(always)]
    #[must_use]
    pub fn keyed(self, words: u128) -> Self {
        let (first, second) = ((words >> u64::BITS) as u64, words as u64);
        Self { key: mix(first), key_step: mix(second.wrapping_add(GOLDEN)) | 1, ..self }
    }

    /// n.
    #[inline(always)]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The element at `index`. Beyond n, that is the index itself.
    #[inline(always)]
    pub fn at(&self, index: u64) -> u64 {
        if index >= self.count {
            return index;
        }
        let mut number = [index];
        // The cycle through `index` leads back to it, so this ends.
        loop {
            self.scramble(&mut number);
            if number[0] < self.count {
                return number[0];
            }
        }
    }

    /// Moves each number once within the rectangle. Several at a time let a CPU use its vectors.
    #[inline(always)]
    pub fn scramble<const N: usize>(&self, numbers: &mut [u64; N]) {
        let Self { mut key, key_step, low_bits, highs, .. } = *self;
        let (mut low, mut high, mask) = ([0; N], [0; N], u32::MAX >> (u32::BITS - low_bits));
        for lane in 0..N {
            (low[lane], high[lane]) =
                (numbers[lane] as u32 & mask, (numbers[lane] >> low_bits) as u32);
        }
        for _ in 0..self.double_rounds {
            key = key.wrapping_add(key_step);
            for lane in 0..N {
                let shift = hash(high[lane], key) >> (u32::BITS - low_bits);
                low[lane] = low[lane].wrapping_add(shift) & mask;
            }
            key = key.wrapping_add(key_step);
            for lane in 0..N {
                let shift = (u64::from(hash(low[lane], key)) * u64::from(highs)) >> u32::BITS;
                let sum = high[lane] + shift as u32;
                high[lane] = sum.min(sum.wrapping_sub(highs));
            }
        }
        for lane in 0..N {
            numbers[lane] = u64::from(high[lane]) << low_bits | u64::from(low[lane]);
        }
    }
}

/// Only its high bits are used. The first two multipliers are MurmurHash3's.
#[inline(always)]
fn hash(half: u32, key: u64) -> u32 {
    let x = half.wrapping_add(key as u32).wrapping_mul(0x85EB_CA6B);
    let x = (x ^ x >> 16).wrapping_add((key >> u32::BITS) as u32).wrapping_mul(0xC2B2_AE35);
    (x ^ x >> 16).wrapping_mul((GOLDEN >> u32::BITS) as u32)
}

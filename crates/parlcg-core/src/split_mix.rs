//! The two parts of SplitMix64, from Steele, Lea and Flood's "Fast splittable pseudorandom number
//! generators" (2014).

/// 2^64 divided by the golden ratio, whose multiples are evenly spread.
pub const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// The finaliser: a bijection that keeps zero.
#[inline(always)]
pub fn mix(x: u64) -> u64 {
    let x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}

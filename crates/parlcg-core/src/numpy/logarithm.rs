//! The logarithm of the ziggurats' tails.
//!
//! NumPy calls the platform's `log1p` there. glibc's has the method and coefficients of Sun's
//! fdlibm, so rounding where that does comes closer to NumPy than a more exact result would.

const LN_2_HIGH: f64 = f64::from_bits(0x3FE6_2E42_FEE0_0000);
const LN_2_LOW: f64 = f64::from_bits(0x3DEA_39EF_3579_3C76);
/// Of z, z², … in ln((1 + s)/(1 - s))/s - 2, where z = s².
const SERIES: [f64; 7] = [
    f64::from_bits(0x3FE5_5555_5555_5593),
    f64::from_bits(0x3FD9_9999_9997_FA04),
    f64::from_bits(0x3FD2_4924_9422_9359),
    f64::from_bits(0x3FCC_71C5_1D8E_78AF),
    f64::from_bits(0x3FC7_4664_96CB_03DE),
    f64::from_bits(0x3FC3_9A09_D078_C69F),
    f64::from_bits(0x3FC2_F112_DF3E_5244),
];
/// √½, to 20 bits.
const ROOT_HALF: u64 = 0x3FE6_A09E << 32;

/// -ln(1 - `fraction`), for a multiple of 2^-53 in [0, 1), whose complement is exact.
#[inline(always)]
pub fn tail_depth(fraction: f64) -> f64 {
    // Write the complement as 2^k·(1 + f), with 1 + f from √½ to √2.
    let complement = (1.0 - fraction).to_bits();
    let exponent = complement.wrapping_sub(ROOT_HALF) as i64 >> 52;
    let f = f64::from_bits(complement.wrapping_sub((exponent << 52) as u64)) - 1.0;
    let k = exponent as f64;

    let (s, half_square) = (f / (2.0 + f), 0.5 * f * f);
    let z = s * s;
    let (z2, pair) = (z * z, |at: usize| SERIES[at] + z * SERIES[at + 1]);
    let series = z * SERIES[0] + z2 * pair(1) + z2 * z2 * pair(3) + z2 * z2 * z2 * pair(5);
    let small_terms = s * (half_square + series) + k * LN_2_LOW;
    (half_square - small_terms - f) - k * LN_2_HIGH
}

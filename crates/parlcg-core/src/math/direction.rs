//! Directions that are uniform on a circle or a sphere.

use core::f64::consts::FRAC_PI_2;

use super::bits::sign_bit;
use super::quadrant::Angle;
use super::rounding::root;
use crate::arithmetic::{Word, power_of_two};
use crate::value::Real;

/// The unit vector for the first `N` - 1 calls of `next`. An `f32` reads their high halves.
///
/// Each word stands for the middle of its share of the range, so no component is 0.
#[inline(always)]
pub fn direction<F: Real, const N: usize>(mut next: impl FnMut() -> u64) -> [F; N] {
    const { assert!(N == 2 || N == 3, "a direction has two dimensions or three") };
    let (half, unit) = (F::from_f64(0.5), power_of_two(-(F::Bits::BITS as i32)));
    let (mut radius, mut height) = (None, F::from_f64(0.0));
    if N == 3 {
        // By Archimedes, the height is uniform: 2p - 1. The radius is then 2·√(p·(1 - p)).
        let (word, scale) = (F::Bits::from_high(next()), F::from_f64(2.0 * unit));
        let share = |word| (F::from_unsigned(word) + half) * scale;
        height = (F::from_signed(word ^ sign_bit::<F>()) + half) * scale;
        radius = Some(root(share(word) * share(!word)));
    }
    let turn = F::Bits::from_high(next());
    let angle = Angle {
        quadrant: turn.wrapping_add(sign_bit::<F>() >> 2) >> (F::Bits::BITS - 2),
        rest: F::from_signed(turn << 2 | 2.into()) * F::from_f64(FRAC_PI_2 * unit),
    };
    let scaled = |it: F| radius.map_or(it, |radius| radius * it);
    let all = [scaled(angle.cosine()), scaled(angle.sine()), height];
    core::array::from_fn(|axis| all[axis])
}

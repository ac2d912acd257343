//! Distances at which a sequence resembles itself.
//!
//! Write y for x₁ - x₀. If (a^k - 1)^t·y ≡ 0 (mod m), the t-th difference of states k steps apart
//! is the same all along the sequence: for t = 1 they are shifted copies, and for t = 2 any two of
//! them give the third. Those k are the multiples of one number, the *echo* of degree t. A distance
//! is bad if it lies close to a simple fraction of an echo.

use num_bigint::BigUint;
use num_traits::Zero;

use super::orbit::{self, Distance};
use crate::{AnyGenerator, Lcg};

/// The largest denominator of a simple fraction.
const FARTHEST_NEIGHBOUR: u32 = 32;
/// A miss is close if it is this many times shorter than the echo, and shorter again by the square
/// of the denominator. About one arbitrary distance in 5,000 comes that close to a given echo.
const CLOSENESS: u32 = 1 << 14;
/// Sequences that match only when shifted by more steps than this count as unrelated.
const LONGEST_SHIFT: u32 = 1 << 20;
/// From this length on, missing an echo by one step is always close.
const SHORTEST_LOOSE_ECHO: u32 = 1 << 10;

/// The least q such that sequences q·`distance` apart are correlated, if there is a small one.
pub fn nearest_correlated(rng: &AnyGenerator, permuted: bool, distance: Distance) -> Option<u32> {
    let Some(lcg) = rng.parameters() else { return component_repeats(rng, distance) };
    // A relation of degree 3 is weak: it counts only between direct neighbours, and only where no
    // output permutation hides it.
    let reaches = [(1, FARTHEST_NEIGHBOUR), (2, FARTHEST_NEIGHBOUR), (3, u32::from(!permuted))];
    let steps = distance.steps();
    let nearest = |(degree, reach)| {
        let echo = echo(rng, &lcg, degree);
        (1..=reach).find(|&neighbour| is_close(&steps, neighbour, &echo))
    };
    reaches.into_iter().filter_map(nearest).min()
}

fn echo(rng: &AnyGenerator, lcg: &Lcg, degree: u32) -> BigUint {
    let modulus = orbit::occupied_modulus(rng, lcg, Distance::of_steps(1));
    let root = |(prime, exponent): (u64, u32)| BigUint::from(prime).pow(exponent.div_ceil(degree));
    orbit::order(lcg.multiplier(), &orbit::factors(&modulus).into_iter().map(root).product())
}

/// Whether `neighbour`·`steps` is close to a multiple of `echo` other than zero.
fn is_close(steps: &BigUint, neighbour: u32, echo: &BigUint) -> bool {
    if *echo <= neighbour.into() {
        // Every distance would be, so the fault is the generator's.
        return false;
    }
    let least = u32::from(neighbour == 1 && *echo >= SHORTEST_LOOSE_ECHO.into());
    let tolerance = (echo / (CLOSENESS * neighbour * neighbour))
        .clamp(least.into(), (LONGEST_SHIFT * neighbour).into());
    let reached = steps * neighbour + &tolerance;
    !(&reached / echo).is_zero() && reached % echo <= tolerance * 2u32
}

/// For `mrg32k3a`, no distance comes near a simple fraction of the period, but one of the two
/// recurrences alone can come round.
fn component_repeats(rng: &AnyGenerator, distance: Distance) -> Option<u32> {
    let (start, mut moved) = (rng.state(), rng.clone());
    (1..=FARTHEST_NEIGHBOUR).find(|_| {
        moved = distance.after(&moved);
        start.chunks(3).zip(moved.state().chunks(3)).any(|(before, after)| before == after)
    })
}

//! Fractions whose digits have the base m = 2^31 - 1.
//!
//! 2^32 is 2·m + 2, and 2^64 is (2^33 + 4)·m + 4. So a digit in front of a binary fraction gives a
//! whole multiple of itself, and leaves little to divide.

pub const MODULUS: u32 = (1 << 31) - 1;

/// floor(2^32 · (x₁/m + x₂/m²)).
#[inline(always)]
pub fn fraction_32(first: u32, second: u32) -> u32 {
    // The bits of x/m are those of x, repeated.
    let rest = u64::from(2 * first) + u64::from(second << 1 | second >> 30);
    2 * first + divided_if_small(rest) as u32
}

/// floor(2^64 · (x₁/m + x₂/m² + x₃/m³)).
#[inline(always)]
pub fn fraction_64(first: u32, second: u32, third: u32) -> u64 {
    let [first, second, third] = [first.into(), second.into(), u64::from(third)];
    let in_front = |digit: u64, rest: u64| (digit << 33 | digit << 2) + divided(rest, 4 * digit);
    in_front(first, in_front(second, third << 33 | third << 2 | third >> 29))
}

/// floor((`x` + `more`) / m), for `more` below 2^33. The sum itself could overflow.
#[inline(always)]
fn divided(x: u64, more: u64) -> u64 {
    // The high part of x gives that many times m, and is left over once more.
    let high = x >> 31;
    high + divided_if_small(high + (x & u64::from(MODULUS)) + more)
}

/// floor(`x` / m), for `x` below 2^61.
#[inline(always)]
fn divided_if_small(x: u64) -> u64 {
    (x + (x >> 31) + 1) >> 31
}

#[cfg(test)]
mod tests {
    use super::{MODULUS, fraction_32, fraction_64};

    #[test]
    fn digits_at_the_edges_give_what_long_division_does() {
        let m = u128::from(MODULUS);
        let near = |middle: u32| middle.saturating_sub(3)..MODULUS.min(middle + 4);
        let digits =
            || [0, 1 << 29, 1 << 30, 3 << 29, MODULUS / 3, MODULUS].into_iter().flat_map(near);
        for (a, b) in digits().flat_map(|a| digits().map(move |b| (a, b))) {
            let leading = u128::from(a) * m + u128::from(b);
            assert_eq!(u128::from(fraction_32(a, b)), (leading << 32) / (m * m));
            for c in digits() {
                let right = ((leading << 64) + (u128::from(c) << 64) / m) / (m * m);
                assert_eq!(u128::from(fraction_64(a, b, c)), right, "{a} {b} {c}");
            }
        }
    }
}

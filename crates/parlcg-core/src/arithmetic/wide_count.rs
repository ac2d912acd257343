//! Periods, which can exceed 128 bits.

/// A number of steps that may exceed 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WideCount {
    /// The bits from 128 up.
    pub high: u128,
    /// The low 128 bits.
    pub low: u128,
}

impl From<u128> for WideCount {
    fn from(low: u128) -> Self {
        Self { high: 0, low }
    }
}

impl WideCount {
    pub(crate) fn power_of_two(exponent: u32) -> Self {
        1u128.checked_shl(exponent).map_or(Self { high: 1, low: 0 }, Self::from)
    }

    /// The product of two numbers below 2^96.
    pub(crate) fn product(a: u128, b: u128) -> Self {
        let split = |x: u128| (x >> 64, u128::from(x as u64));
        let ((a_high, a_low), (b_high, b_low)) = (split(a), split(b));
        let middle = a_high * b_low + a_low * b_high + ((a_low * b_low) >> 64);
        Self { high: a_high * b_high + (middle >> 64), low: a.wrapping_mul(b) }
    }

    /// How many whole runs of `length` steps fit, up to `u128::MAX`.
    pub(crate) fn runs_of(self, length: u128) -> u128 {
        if self.high >= length {
            return u128::MAX;
        }
        let (mut quotient, mut remainder) = (0, self.high);
        for bit in (0..128).rev() {
            let overflows = remainder >> 127 == 1;
            remainder = remainder << 1 | self.low >> bit & 1;
            if overflows || remainder >= length {
                remainder = remainder.wrapping_sub(length);
                quotient |= 1 << bit;
            }
        }
        quotient
    }
}

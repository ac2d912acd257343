//! Division by a fixed number through its reciprocal, so that no inner loop divides.
//!
//! The method is Möller and Granlund's, "Improved division by invariant integers" (2011). It takes
//! any divisor, even or odd, and gives the quotient as well as the remainder.

use super::{Ring, Word};

/// A word whose full product the hardware can compute.
pub trait Limb: Word {
    /// The high and low words of `self * factor + addend`, where `addend` is (high, low).
    fn wide_mul_add(self, factor: Self, addend: (Self, Self)) -> (Self, Self);
}

/// A divisor m, with what dividing by it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Divisor<L> {
    aligned: L,
    reciprocal: L,
    shift: u32,
}

macro_rules! impl_limb {
    ($limb:ty, $double:ty) => {
        impl Limb for $limb {
            #[inline(always)]
            fn wide_mul_add(self, factor: Self, (high, low): (Self, Self)) -> (Self, Self) {
                let addend = <$double>::from(high) << Self::BITS | <$double>::from(low);
                let sum = (<$double>::from(self) * <$double>::from(factor)).wrapping_add(addend);
                ((sum >> Self::BITS) as Self, sum as Self)
            }
        }

        impl Divisor<$limb> {
            /// Prepares to divide by `divisor`, which must not be zero.
            pub const fn new(divisor: $limb) -> Self {
                let shift = divisor.leading_zeros();
                let aligned = divisor << shift;
                Self { aligned, reciprocal: (<$double>::MAX / aligned as $double) as $limb, shift }
            }
        }
    };
}
impl_limb!(u32, u64);
impl_limb!(u64, u128);

impl<L: Limb> Divisor<L> {
    /// m itself.
    #[inline(always)]
    pub fn get(&self) -> L {
        self.aligned >> self.shift
    }

    /// Quotient and remainder of the two-word number by aligned m, which must exceed `high`.
    #[inline(always)]
    pub fn div_rem(&self, high: L, low: L) -> (L, L) {
        let (estimate, fraction) = self.reciprocal.wide_mul_add(high, (high, low));
        let mut quotient = estimate.wrapping_add(1.into());
        let mut remainder = low.wrapping_sub(quotient.wrapping_mul(self.aligned));
        if remainder > fraction {
            quotient = quotient.wrapping_sub(1.into());
            remainder = remainder.wrapping_add(self.aligned);
        }
        if remainder >= self.aligned {
            quotient = quotient.wrapping_add(1.into());
            remainder = remainder.wrapping_sub(self.aligned);
        }
        (quotient, remainder)
    }

    /// floor(2^64 · x / m), for an aligned residue x.
    #[inline(always)]
    pub fn fraction(&self, x: L) -> u64 {
        let (high, remainder) = self.div_rem(x, 0.into());
        if L::BITS == 64 {
            return u64::from_low(high);
        }
        u64::from_low(high) << 32 | u64::from_low(self.div_rem(remainder, 0.into()).0)
    }
}

impl<L: Limb> Ring for Divisor<L> {
    type Residue = L;

    #[inline(always)]
    fn shift(&self) -> u32 {
        self.shift
    }

    fn largest(&self) -> L {
        self.get().wrapping_sub(1.into())
    }

    #[inline(always)]
    fn mul_add(&self, a: L, x: L, c: L) -> L {
        let (high, low) = a.wide_mul_add(x, (0.into(), c));
        self.div_rem(high, low).1
    }

    #[inline(always)]
    fn mul(&self, a: L, b: L) -> L {
        self.mul_add(a, b << self.shift, 0.into()) >> self.shift
    }

    fn invert(&self, a: L) -> Option<L> {
        // Euclid's algorithm, keeping each remainder as a multiple of `a`.
        let modulus = self.get().into() as i128;
        let (mut previous, mut current) = ((modulus, 0), (a.into() as i128, 1));
        while current.0 != 0 {
            let quotient = previous.0 / current.0;
            let next = (previous.0 - quotient * current.0, previous.1 - quotient * current.1);
            (previous, current) = (current, next);
        }
        (previous.0 == 1).then(|| L::from_low(i128::rem_euclid(previous.1, modulus) as u128))
    }
}

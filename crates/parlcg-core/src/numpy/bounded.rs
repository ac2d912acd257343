//! Integers in a range, by Lemire's "Fast Random Integer Generation in an Interval" (2019).

use super::{Rejection, Ziggurats};
use crate::arithmetic::{Word, power_of_two};

/// Integers of the bits `B`, from words `W` of at most 64 bits.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Lemire<W, B> {
    least: B,
    /// From the least to the greatest, which unlike their number always fits.
    reach: W,
    /// The number of words that would favour some values.
    excess: W,
}

impl<W: Word, B: Word> Lemire<W, B> {
    /// From `least` to `least + reach`, which wraps around as a signed type needs.
    pub fn new(least: B, reach: W) -> Self {
        Self { least, reach, excess: W::from_low((1u128 << W::BITS) % (reach.into() + 1)) }
    }
}

impl<W: Word, B: Word> Rejection for Lemire<W, B> {
    type Word = W;
    type Bits = B;

    #[inline(always)]
    fn propose(&self, _: &Ziggurats, word: W) -> (B, bool) {
        let product: u128 = word.into() * self.reach.into() + word.into();
        let value = self.least.wrapping_add(B::from_low(product >> W::BITS));
        (value, W::from_low(product) >= self.excess)
    }

    fn waste(&self) -> f64 {
        self.excess.into() as f64 * power_of_two(-(W::BITS as i32))
    }
}

//! Reductions whose result does not depend on the order of their terms.

#[cfg(target_has_atomic = "64")]
pub mod cell;
mod checksum;
pub mod digits;
pub mod expansion;
mod integer_sum;
pub mod moments;
mod sum;
#[cfg(target_has_atomic = "64")]
pub mod tally;
pub mod window;

pub use checksum::{Checksum, is_checksum_of_a_value_at};
pub use integer_sum::IntegerSum;
pub use sum::{DIGITS, Sum, SumError, TERM_LIMIT};

/// A partial result that combines with others to the same bits in any order and grouping.
///
/// Floats do not implement it, because their sums depend on order: keep them in a [`Sum`]. Nor do
/// signed integers, whose overflow does: keep them in an [`IntegerSum`]. Unsigned integers add, and
/// panic on overflow. Arrays and tuples merge element by element.
pub trait Merge {
    /// Takes `other` into this result.
    fn merge(&mut self, other: &Self);
}

/// Partial results as one.
pub fn merged<R: Merge + Default>(results: &[R]) -> R {
    let mut total = R::default();
    results.iter().for_each(|result| total.merge(result));
    total
}

macro_rules! impl_for_counts {
    ($($count:ty),+) => {$(
        impl Merge for $count {
            #[inline]
            fn merge(&mut self, other: &Self) {
                let (total, overflowed) = self.overflowing_add(*other);
                assert!(!overflowed, "a merged count overflowed");
                *self = total;
            }
        }
    )+};
}
impl_for_counts!(u32, u64, u128, usize);

impl<T: Merge, const N: usize> Merge for [T; N] {
    #[inline]
    fn merge(&mut self, other: &Self) {
        for (own, other) in self.iter_mut().zip(other) {
            own.merge(other);
        }
    }
}

macro_rules! impl_for_tuple {
    ($($element:ident $position:tt),+) => {
        impl<$($element: Merge),+> Merge for ($($element,)+) {
            #[inline]
            fn merge(&mut self, other: &Self) {
                $(self.$position.merge(&other.$position);)+
            }
        }
    };
}
impl_for_tuple!(A 0, B 1);
impl_for_tuple!(A 0, B 1, C 2);
impl_for_tuple!(A 0, B 1, C 2, D 3);

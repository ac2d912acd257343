//! Exact sums.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use parlcg::Merge;
use parlcg::internal::{serial_exact_sum, with_value_type};
use parlcg_core::internal::digits;

use crate::arguments::{array, given, put};
use crate::status::{Result, Status, bad_argument, report, report_exact};
use crate::value_type::{PARLCG_F32, PARLCG_F64, Type, named};

/// A sum that loses nothing, so that no order or split of its terms can change it. It is plain
/// data, and all zeros is an empty sum.
#[repr(C)]
pub struct Sum {
    digits: [u64; 66],
    /// How many terms it has.
    terms: u64,
    non_finite_terms: u64,
}

const DAMAGED: &str = "the sum is damaged, or did not start as all zeros";

/// Up to so many are added where the sum lies, which is quicker than summing them apart and merging.
const FEW_TERMS: usize = 128;

/// Adds the values of an array on the host, on the calling thread.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_sum_add(
    sum: Option<&mut Sum>,
    values: *const c_void,
    count: usize,
    value_type: Type,
) -> Status {
    // SAFETY: the contract is the same.
    unsafe {
        match (value_type, count) {
            (PARLCG_F64, ..=FEW_TERMS) => report_exact(|| add_few::<f64>(sum, values, count)),
            (PARLCG_F32, ..=FEW_TERMS) => report(|| add_few::<f32>(sum, values, count)),
            _ => add_many(sum, values, count, value_type),
        }
    }
}

#[inline(always)]
unsafe fn add_few<F: Copy + Into<f64>>(
    sum: Option<&mut Sum>,
    values: *const c_void,
    count: usize,
) -> Result {
    // SAFETY: the caller's arrays are as long as it says.
    let terms = unsafe { array(values.cast::<F>(), count, "the array") }?;
    let sum = given(sum, "the sum")?;
    // One digit shows memory that was never set. The rest are checked when the sum is read.
    if !digits::is_possible(bytemuck::must_cast([sum.digits[0], sum.digits[1]]), sum.terms) {
        return Err(bad_argument(DAMAGED));
    }
    terms.iter().for_each(|&term| sum.add(term.into()));
    Ok(())
}

#[inline(never)]
unsafe fn add_many(
    sum: Option<&mut Sum>,
    values: *const c_void,
    count: usize,
    value_type: Type,
) -> Status {
    report(|| {
        let part = with_value_type!(named(value_type)?, T => {
            // SAFETY: the caller's arrays are as long as it says.
            let values = unsafe { array(values.cast::<T>(), count, "the array") }?;
            serial_exact_sum(values)
        });
        given(sum, "the sum")?.merge(&part)
    })
}

/// Adds the terms of `other`, which may come from another thread or rank.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_sum_merge(sum: *mut Sum, other: *const Sum) -> Status {
    report(|| {
        // SAFETY: each is null or a sum. They may be the same one, so they are borrowed in turn.
        let part = given(unsafe { other.as_ref() }, "the other sum")?.opened()?;
        // SAFETY: as above.
        given(unsafe { sum.as_mut() }, "the sum")?.merge(&part)
    })
}

/// The nearest `double` to the exact sum, or the status `PARLCG_NOT_FINITE`.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_sum_value(
    sum: Option<&Sum>,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    report(|| put(out, || Ok(given(sum, "the sum")?.opened()?.value()?)))
}

impl Sum {
    #[inline]
    fn add(&mut self, term: f64) {
        self.terms = self.terms.saturating_add(1);
        let Some((first, addends)) = digits::of_term(term) else {
            self.non_finite_terms = self.non_finite_terms.saturating_add(1);
            return;
        };
        for (digit, addend) in self.digits.as_chunks_mut::<2>().0[first..].iter_mut().zip(addends) {
            *digit = bytemuck::must_cast(addend.wrapping_add(bytemuck::must_cast(*digit)));
        }
    }

    pub fn merge(&mut self, part: &parlcg::Sum) -> Result {
        let mut total = self.opened()?;
        total.merge(part);
        let (digits, non_finite_terms) = digits::split(&total);
        *self =
            Self { digits: bytemuck::must_cast(digits), terms: total.terms(), non_finite_terms };
        Ok(())
    }

    fn opened(&self) -> Result<parlcg::Sum> {
        let wide: [i128; parlcg_core::internal::constants::DIGITS] =
            bytemuck::must_cast(self.digits);
        let sum = digits::join(&wide, self.terms, self.non_finite_terms);
        sum.ok_or_else(|| bad_argument(DAMAGED))
    }
}

//! The core's reductions, compiled for the vector units.

use parlcg_core::internal::{Expansions, Extremes, Frame, Moments, digits};

use super::settings::Cpu;
use crate::{Checksum, Sum, Value};

impl Cpu {
    /// [`Checksum::of`], several times faster, on the calling thread.
    pub fn checksum<T: Value>(&self, first: u128, stride: u128, values: &[T]) -> Checksum {
        self.vectors.run(
            #[inline(always)]
            || Checksum::of(first, stride, values),
        )
    }

    /// [`Cpu::exact_sum`], on the calling thread.
    #[doc(hidden)]
    pub fn serial_exact_sum<T: Value>(&self, values: &[T]) -> Sum {
        const LANES: usize = 16;
        let (batches, rest) = values.as_chunks::<LANES>();
        let mut last = [T::default(); LANES];
        last[..rest.len()].copy_from_slice(rest);
        let mut sum = Sum::new();
        self.vectors.run(
            #[inline(always)]
            || {
                let mut expansions = Expansions::ZERO;
                for &batch in batches {
                    expansions.add(batch, &mut sum);
                }
                expansions.add(last, &mut sum);
                expansions.finish(&mut sum);
            },
        );
        digits::recounted(sum, values.len() as u64)
    }

    pub(crate) fn extremes<T: Value>(&self, values: &[T]) -> Extremes<T> {
        let mut extremes = Extremes::default();
        self.vectors.run(
            #[inline(always)]
            || values.iter().for_each(|&value| extremes.add(value)),
        );
        extremes
    }

    /// Of at most [`Window::TOTAL_TERMS`](parlcg_core::internal::Window::TOTAL_TERMS) values.
    pub(crate) fn moments<T: Value>(&self, frame: &Frame<T>, values: &[T]) -> Moments {
        let mut rest = values.iter();
        self.vectors.run(
            #[inline(always)]
            || frame.moments(values.len() as u32, || rest.next().copied().unwrap_or_default()),
        )
    }
}

//! The core's reductions, compiled for the vector units.

use parlcg_core::internal::{Extremes, Frame, Moments};

use super::settings::Cpu;
use crate::{Checksum, Value};

impl Cpu {
    /// [`Checksum::of`], several times faster, on the calling thread.
    pub fn checksum<T: Value>(&self, first: u128, stride: u128, values: &[T]) -> Checksum {
        self.vectors.run(
            #[inline(always)]
            || Checksum::of(first, stride, values),
        )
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

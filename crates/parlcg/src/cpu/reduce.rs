//! The core's reductions, compiled for the vector units.

use bytemuck::cast_slice;
use parlcg_core::internal::{Expansions, Extremes, Frame, Moments, digits};

use super::settings::Cpu;
use crate::{Checksum, Sum, Value, ValueType};

impl Cpu {
    /// [`Checksum::of`], several times faster, on the calling thread.
    pub fn checksum<T: Value>(&self, first: u128, stride: u128, values: &[T]) -> Checksum {
        self.checksum_of_bytes(first, stride, T::TYPE, cast_slice(values))
    }

    /// A checksum reads only the bits of a value, so it is compiled once for each width.
    pub(crate) fn checksum_of_bytes(
        &self,
        first: u128,
        stride: u128,
        value_type: ValueType,
        bytes: &[u8],
    ) -> Checksum {
        self.vectors.run(
            #[inline(always)]
            || match value_type.size() {
                4 => Checksum::of::<u32>(first, stride, cast_slice(bytes)),
                8 => Checksum::of::<u64>(first, stride, cast_slice(bytes)),
                _ => Checksum::of::<u128>(first, stride, cast_slice(bytes)),
            },
        )
    }

    /// [`Cpu::exact_sum`], on the calling thread.
    pub(crate) fn serial_exact_sum<T: Value>(&self, values: &[T]) -> Sum {
        const LANES: usize = 16;
        let (batches, rest) = values.as_chunks::<LANES>();
        let mut last = [T::default(); LANES];
        last[..rest.len()].copy_from_slice(rest);
        let mut sum = Sum::new();
        self.vectors.run(
            #[inline(always)]
            || {
                let (mut expansions, spill) = (Expansions::ZERO, &mut |term| sum += term);
                for &batch in batches {
                    expansions.add(batch, spill);
                }
                expansions.add(last, spill);
                expansions.finish(spill);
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

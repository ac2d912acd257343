//! Sums of consecutive values, added a block at a time.

use parlcg_core::internal::{Subtotal, Window};

use super::lanes::{Aligned, BLOCK};
use super::producer::{Producer, producer};
use super::settings::Cpu;
use super::simd::Vectors;
use crate::stream::Summation;
use crate::{Float, Sum};

impl Cpu {
    /// Writes the sums of runs of `terms` terms, at most [`Window::TOTAL_TERMS`] each.
    pub(crate) fn sums<T: Float>(&self, job: &Summation, terms: u64, out: &mut [f64]) {
        Terms::<T>::new(self.vectors, job).sums(terms as usize, out);
    }

    /// The sum of all the terms, of which there are at most [`Window::TOTAL_TERMS`].
    pub(crate) fn total<T: Float>(&self, job: &Summation) -> Sum {
        let mut sum = Sum::new();
        job.window
            .spill(Terms::<T>::new(self.vectors, job).total(job.span.count as usize), &mut sum);
        sum
    }
}

/// Reads a stream's values in runs of any length.
struct Terms<'a, T> {
    vectors: Vectors,
    window: Window,
    produce: Producer<'a>,
    block: Aligned<[T; BLOCK]>,
    used: usize,
}

impl<'a, T: Float> Terms<'a, T> {
    fn new(vectors: Vectors, &Summation { stream, window, span }: &Summation<'a>) -> Self {
        let (produce, block) =
            (producer(vectors, stream, span.first), Aligned([T::default(); BLOCK]));
        Self { vectors, window, produce, block, used: BLOCK }
    }

    /// Writes the sums of the next runs of `terms` values, at most [`Window::TOTAL_TERMS`] each.
    fn sums(&mut self, terms: usize, out: &mut [f64]) {
        self.vectors.run(
            #[inline(always)]
            || {
                for sum in out {
                    let quanta = self.next_total(terms);
                    *sum = self.window.round(quanta);
                }
            },
        );
    }

    /// The total in quanta of the next `terms` values, at most [`Window::TOTAL_TERMS`].
    fn total(&mut self, terms: usize) -> i128 {
        self.vectors.run(
            #[inline(always)]
            || self.next_total(terms),
        )
    }

    #[inline(always)]
    fn next_total(&mut self, mut terms: usize) -> i128 {
        const { assert!(BLOCK <= Window::SUBTOTAL_TERMS as usize) };
        let mut total = 0;
        while terms > 0 {
            if self.used == BLOCK {
                (self.produce)(bytemuck::cast_slice_mut(&mut self.block.0));
                self.used = 0;
            }
            let (run, mut subtotal) = (terms.min(BLOCK - self.used), Subtotal::default());
            for term in &self.block.0[self.used..][..run] {
                self.window.add(&mut subtotal, term.to_f64());
            }
            total += self.window.quanta(subtotal, run as u32);
            self.used += run;
            terms -= run;
        }
        total
    }
}

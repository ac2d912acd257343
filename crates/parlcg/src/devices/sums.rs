//! Sums of consecutive values, which are added where they are made and never stored.

use std::collections::HashMap;
use std::sync::Mutex;

use parlcg_core::internal::Window;

use super::Devices;
use super::crew::{Grain, Part};
use crate::cpu::sums::Terms;
use crate::cuda::{Workspace, lock};
use crate::stream::Summation;
use crate::{Float, Merge, Result, Stream, Sum};

/// The terms in a part: about a millisecond for a core, and some tens for a GPU.
const TERMS: Grain = Grain { cpu: 1 << 20, gpu: 1 << 35, per_thread: 1 << 16 };

impl Devices {
    /// Writes to `out[j]` the sum of the `terms` values from index `first + j·terms` on.
    ///
    /// Terms are added exactly, in a fixed point of 101 bits below the distribution's greatest
    /// value, and each sum is rounded once. So it has the same bits on any devices.
    ///
    /// ```
    /// use parlcg::{Devices, Pcg64Dxsm, Standard, Stream, Sum, prelude::*};
    ///
    /// let stream = Stream::new(Pcg64Dxsm::seed_from_u64(1), Standard::<f64>::new());
    /// let mut sums = [0.0; 3];
    /// Devices::default().sums(&stream, 0, 1000, &mut sums)?;
    /// let second: Sum = (1000..2000).map(|index| stream.at(index)).sum();
    /// assert_eq!(sums[1], second.value()?);
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `terms` is zero, the terms run past the last index or number 2^64 or more, the
    /// distribution's greatest value is beyond 2^±900, or a device fails.
    pub fn sums<T: Float>(
        &self,
        stream: &Stream<T>,
        first: u128,
        terms: u64,
        out: &mut [f64],
    ) -> Result<()> {
        let summation = Summation::new(stream, first, terms, out.len())?;
        // Short sums are bound by the copy to the host, as a fill is.
        let devices = self.for_job(summation.span.count.saturating_sub(8 * out.len() as u64));
        // A few long sums cannot keep every thread busy, unless each is shared.
        let few = out.len() < 64 && terms > TERMS.per_thread;
        if few || terms > Window::TOTAL_TERMS {
            devices.shared_sums::<T>(&summation, terms, out)
        } else {
            devices.whole_sums::<T>(&summation, terms, out)
        }
    }

    /// Each worker takes whole sums.
    fn whole_sums<T: Float>(&self, job: &Summation, terms: u64, out: &mut [f64]) -> Result<()> {
        let &Summation { plan, window, span } = job;
        let sums = |total_terms: u64| total_terms.div_ceil(terms);
        // A GPU needs thousands of sums to occupy its warps.
        let gpu = sums(TERMS.gpu).clamp(1 << 14, 1 << 23);
        let grain = Grain { cpu: sums(TERMS.cpu), gpu, per_thread: sums(TERMS.per_thread) };
        self.run(Part::writing(out.len(), out), grain, |worker, parts| {
            let mut workspace = worker.workspace(worker.part_len)?;
            for Part { items, out } in parts {
                let span = span.part(items.start * terms..items.end * terms);
                if let Some(workspace) = &mut workspace {
                    workspace.sums((plan, window), span, terms as u32)?;
                    workspace.read(0, out)?;
                } else {
                    Terms::<T>::new(&worker.cpu, plan, span.first, window)
                        .sums(terms as usize, out);
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Workers take runs of terms, and whoever completes a sum writes it.
    fn shared_sums<T: Float>(&self, job: &Summation, terms: u64, out: &mut [f64]) -> Result<()> {
        const { assert!(TERMS.cpu <= Window::TOTAL_TERMS && TERMS.gpu <= Workspace::MAX_TERMS) };
        let &Summation { plan, window, span } = job;
        let ledger = Mutex::new(Ledger { terms, open: HashMap::new(), out });
        self.run(Part::counting(span.count), TERMS, |worker, parts| {
            let mut workspace = worker.workspace(0)?;
            for Part { items, .. } in parts {
                for row in items.start / terms..items.end.div_ceil(terms) {
                    let run =
                        span.part(items.start.max(row * terms)..items.end.min((row + 1) * terms));
                    let mut sum = Sum::new();
                    let mut add = |quanta| window.spill(quanta, &mut sum);
                    if let Some(workspace) = &mut workspace {
                        workspace.total((plan, window), run, add)?;
                    } else {
                        add(Terms::<T>::new(&worker.cpu, plan, run.first, window)
                            .total(run.count as usize));
                    }
                    lock(&ledger).enter(row as usize, &sum, run.count)?;
                }
            }
            Ok(())
        })?;
        Ok(())
    }
}

/// The sums that some worker has begun.
struct Ledger<'a> {
    terms: u64,
    open: HashMap<usize, (Sum, u64)>,
    out: &'a mut [f64],
}

impl Ledger<'_> {
    fn enter(&mut self, row: usize, sum: &Sum, terms: u64) -> Result<()> {
        let entry = self.open.entry(row).or_default();
        entry.merge(&(*sum, terms));
        if entry.1 == self.terms {
            self.out[row] = entry.0.value()?;
            self.open.remove(&row);
        }
        Ok(())
    }
}

//! Sharing out work of the caller's own.

use std::ops::Range;

use parlcg_core::internal::merged;

use super::list::Devices;
use super::part::{Grain, Part};
use super::schedule::Worker;
use crate::error::require;
use crate::{Cpu, Generator, Merge, Result, Substream, Substreams};

impl Devices {
    /// Shares out `items`, such as particles, for `work` to do with code or a kernel of your own.
    ///
    /// Each worker has a state from `init`, and they are all returned. It calls `work` on its own
    /// thread for each range that it takes. Those vary from run to run, so tie the random values to
    /// the items, and combine the states in a way that has no order. `auto` takes an item to be a
    /// few dozen values' work. The calling thread is one of the workers, and the others stand by
    /// for the next call.
    ///
    /// ```
    /// let devices: parlcg::Devices = "3".parse()?;
    /// let sums = devices.split(1..101, |_worker| Ok(0), |sum, items| {
    ///     *sum += items.sum::<u64>();
    ///     Ok(())
    /// })?;
    /// assert_eq!(sums.iter().sum::<u64>(), 5050);
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `items` runs backwards, a device fails, or a closure returns an error. There is no
    /// [failover](Devices::with_failover), because `work` cannot be replayed.
    pub fn split<S: Send>(
        &self,
        items: Range<u64>,
        init: impl Fn(&Worker) -> Result<S> + Sync,
        work: impl Fn(&mut S, Range<u64>) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let Range { start, end } = items;
        require!(start <= end, "the range from {start} to {end} runs backwards");
        self.share_out(Part::counting(end - start), init, |state, Part { items, .. }| {
            work(state, start + items.start..start + items.end)
        })
    }

    /// [`Devices::split`] for items that are the elements of a slice. `work` gets a range of
    /// positions, and the elements that lie there.
    ///
    /// ```
    /// let mut squares = [0; 100];
    /// "3".parse::<parlcg::Devices>()?.split_slice(&mut squares, |_worker| Ok(()), |(), items, part| {
    ///     items.zip(part).for_each(|(item, square)| *square = item * item);
    ///     Ok(())
    /// })?;
    /// assert_eq!(squares[12], 144);
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a device fails, or a closure returns an error. Some elements may have changed by then.
    pub fn split_slice<T: Send, S: Send>(
        &self,
        slice: &mut [T],
        init: impl Fn(&Worker) -> Result<S> + Sync,
        work: impl Fn(&mut S, Range<u64>, &mut [T]) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        self.share_out(Part::writing(slice.len(), slice), init, |state, Part { items, out }| {
            work(state, items.clone(), out)
        })
    }

    fn share_out<O: Send, S: Send>(
        &self,
        job: Part<O>,
        init: impl Fn(&Worker) -> Result<S> + Sync,
        work: impl Fn(&mut S, &mut Part<O>) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let devices = self.for_job(job.len().saturating_mul(32), 0).with_failover(false);
        // The cost of an item is unknown, so parts are shares of the job. A core takes hundreds of
        // times as long as a GPU, and must not hold it up at the end.
        let gpus = devices.gpus().count() as u64;
        let share = |parts: u64| job.len().div_ceil(parts.max(1)).max(1);
        let cpu = share(64 * devices.cpu.threads() as u64 + 16_384 * gpus);
        let grain = Grain { cpu, gpu: share(4 * gpus).max(1 << 20), per_thread: 1 };
        devices.fold_parts(job, grain, &init, &|state, _, part| work(state, part))
    }
}

impl Cpu {
    /// Runs `body` for each of `items`, with the substream of the same number, on all threads.
    ///
    /// Each thread has a total, and they are merged. So the result has the same bits for any number
    /// of threads. An item that may draw more than its substream holds should ask
    /// [`Substream::overran`].
    ///
    /// ```
    /// use parlcg::{Cpu, Exponential, Pcg64Dxsm, Substreams, Sum, prelude::*};
    ///
    /// let particles = Substreams::new(&Pcg64Dxsm::seed_from_u64(1), 1001)?;
    /// let distance = |cpu: Cpu| {
    ///     cpu.simulate(&particles, 0..10_000, |_id, mut rng, total: &mut Sum| {
    ///         *total += rng.draw(&Exponential::<f64>::standard());
    ///     })
    /// };
    /// assert_eq!(distance(Cpu::new())?.value(), distance(Cpu::new().with_threads(7)?)?.value());
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `items` runs backwards or past the last substream.
    pub fn simulate<G: Generator, Total: Merge + Default + Send>(
        &self,
        substreams: &Substreams<G>,
        items: Range<u64>,
        body: impl Fn(u64, Substream<G>, &mut Total) + Sync,
    ) -> Result<Total> {
        drop(substreams.range(items.clone())?);
        let work = |total: &mut Total, items: Range<u64>| {
            for (item, substream) in items.clone().zip(substreams.range(items)?) {
                body(item, substream, total);
            }
            Ok(())
        };
        let totals = Devices::from(*self).split(items, |_| Ok(Total::default()), work)?;
        Ok(merged(&totals))
    }
}

//! Delivering chunks in order, through a bounded number of buffers.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Range, RangeBounds};
use std::sync::mpsc::{self, Sender};

use super::crew::{Task, Worker};
use super::fold::CPU_CHUNK;
use super::list::Devices;
use super::part::{Grain, Part};
use super::pool::{BUFFERS, Lease, Pool};
use crate::backend::Backend;
use crate::stream::Span;
use crate::{Error, Result, Stream, Value};

impl Devices {
    /// Calls `visit` with the first index and the values of each chunk of `range`, in order, on the
    /// calling thread. Memory use does not depend on the length of the range.
    ///
    /// ```
    /// use parlcg::{Devices, Minstd, Stream, prelude::*};
    ///
    /// let stream = Stream::<u32>::native(Minstd::seed_from_u64(1))?;
    /// let mut last = 0;
    /// "2".parse::<Devices>()?.for_each_chunk(&stream, 0..10_000, |_first, values| {
    ///     last = values[values.len() - 1];
    /// })?;
    /// assert_eq!(last, 399_268_537);
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    ///
    /// # Errors
    /// If [`Stream::count`] refuses the range, or a device fails.
    pub fn for_each_chunk<T: Value>(
        &self,
        stream: &Stream<T>,
        range: impl RangeBounds<u128>,
        mut visit: impl FnMut(u128, &[T]),
    ) -> Result<()> {
        let consume = |first, values: &[T], ()| {
            visit(first, values);
            Ok(())
        };
        self.pipeline(stream, range, |_, _| (), consume)
    }

    /// [`Devices::for_each_chunk`] in two stages. `prepare` sees each chunk on the thread that made
    /// it, so in parallel. `consume` then gets it and that result in order, and can stop the run.
    ///
    /// # Errors
    /// If [`Stream::count`] refuses the range, a device fails, or `consume` returns an error.
    pub fn pipeline<T: Value, P: Send, E: From<Error>>(
        &self,
        stream: &Stream<T>,
        range: impl RangeBounds<u128>,
        prepare: impl Fn(u128, &[T]) -> P + Sync,
        mut consume: impl FnMut(u128, &[T], P) -> Result<(), E>,
    ) -> Result<(), E> {
        let (span, prepare) = (stream.any().span(range)?, &prepare);
        let (sender, receiver) = mpsc::channel();
        let for_worker = move || {
            let (line, pool) = (Line(Some(sender.clone())), Pool::new());
            let courier = Courier { stream, span, prepare, line, pool, leases: VecDeque::new() };
            move |_: &Worker| Ok(courier)
        };
        let in_order = move || {
            let (mut early, mut due) = (BTreeMap::new(), 0);
            // A failed worker sends `None`, and its own result says why.
            for delivery in receiver.into_iter().map_while(|it: Option<Delivery<T, P>>| it) {
                early.insert(delivery.items.start, delivery);
                while let Some(Delivery { items, lease, prepared }) = early.remove(&due) {
                    consume(span.index(due), lease.buffer.values(), prepared)?;
                    due = items.end;
                }
            }
            Ok(())
        };
        let grain = Grain::of_bytes(size_of::<T>(), CPU_CHUNK, Backend::MAX_BUFFERED);
        self.for_host()
            .run_beside(Part::counting(span.count), grain, for_worker, in_order)
            .map(drop)
    }
}

struct Delivery<T, P> {
    items: Range<u64>,
    lease: Lease<T>,
    prepared: P,
}

/// A worker's line to the consumer. If it is dropped while open, the consumer stops waiting.
struct Line<T, P>(Option<Sender<Option<Delivery<T, P>>>>);

/// Makes a worker's chunks, and sends them down its line.
struct Courier<'a, T, P, F> {
    stream: &'a Stream<T>,
    span: Span,
    prepare: &'a F,
    line: Line<T, P>,
    pool: Pool<T>,
    /// One for each part under way, and then one for the next.
    leases: VecDeque<Lease<T>>,
}

impl<T: Value, P, F: Fn(u128, &[T]) -> P> Task<()> for Courier<'_, T, P, F> {
    type Yield = ();

    fn wants_part(&mut self, backend: &Backend, under_way: usize) -> bool {
        // A GPU has the next chunks queued while one is copied.
        let ahead = if backend.works_ahead() { BUFFERS - 1 } else { 1 };
        if under_way < ahead && self.leases.len() == under_way {
            self.leases.extend(self.pool.lend(under_way == 0));
        }
        self.leases.len() > under_way
    }

    fn begin(&mut self, backend: &mut Backend, part: &mut Part) -> Result<()> {
        let lease = self.leases.back_mut().expect("a part is wanted only with a lease");
        backend.start(self.stream, self.span.part(part.items.clone()), &mut lease.buffer)
    }

    fn commit(&mut self, Part { items, .. }: Part) -> Result<()> {
        let mut lease = self.leases.pop_front().expect("each part under way has a lease");
        lease.buffer.finish()?;
        let prepared = (self.prepare)(self.span.index(items.start), lease.buffer.values());
        if let Some(sender) = &self.line.0 {
            // A consumer that has gone abandons the job.
            let _ = sender.send(Some(Delivery { items, lease, prepared }));
        }
        Ok(())
    }

    fn end(mut self) {
        self.line.0 = None;
    }
}

impl<T, P> Drop for Line<T, P> {
    fn drop(&mut self) {
        if let Some(sender) = &self.0 {
            // The consumer may have gone already.
            let _ = sender.send(None);
        }
    }
}

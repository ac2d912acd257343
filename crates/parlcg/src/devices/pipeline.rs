//! Delivering chunks in order, through a bounded number of buffers.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Range, RangeBounds};
use std::sync::mpsc::{self, Sender};

use super::crew::{Grain, Part, Parts};
use super::fold::CPU_CHUNK;
use super::pool::{BUFFERS, Lease, Pool};
use super::{Devices, Worker};
use crate::cuda::Slot;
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
        let (span, prepare) = (stream.plan().span(range)?, &prepare);
        let (sender, receiver) = mpsc::channel();
        let hire = move || {
            let courier = Courier(Some(sender.clone()));
            move |worker: &Worker, parts: Parts<()>| {
                courier.work(worker, stream, span, parts, prepare)
            }
        };
        let in_order = move || {
            let (mut early, mut due) = (BTreeMap::new(), 0);
            // A failed worker sends `None`, and its own result says why.
            for delivery in receiver.into_iter().map_while(|it: Option<Delivery<T, P>>| it) {
                early.insert(delivery.items.start, delivery);
                while let Some(Delivery { items, lease, prepared }) = early.remove(&due) {
                    consume(span.index(due), lease.values(), prepared)?;
                    due = items.end;
                }
            }
            Ok(())
        };
        let grain = Grain::of_bytes(size_of::<T>(), CPU_CHUNK, Slot::BYTES);
        self.for_host().run_beside(Part::counting(span.count), grain, hire, in_order).map(drop)
    }
}

struct Delivery<T, P> {
    items: Range<u64>,
    lease: Lease<T>,
    prepared: P,
}

/// A worker's line to the consumer. If it is dropped unfinished, the consumer stops waiting.
struct Courier<T, P>(Option<Sender<Option<Delivery<T, P>>>>);

impl<T: Value, P> Courier<T, P> {
    fn work(
        mut self,
        worker: &Worker,
        stream: &Stream<T>,
        span: Span,
        mut parts: Parts<()>,
        prepare: impl Fn(u128, &[T]) -> P,
    ) -> Result<()> {
        // A GPU has the next chunks queued while one is copied.
        let ahead = if worker.gpu.is_some() { BUFFERS - 1 } else { 1 };
        let (pool, mut started) = (Pool::new(), VecDeque::new());
        loop {
            while started.len() < ahead
                && let Some(mut lease) = pool.lend(started.is_empty())
                && let Some(Part { items, .. }) = parts.next()
            {
                lease.start(worker, stream, span.part(items.clone()))?;
                started.push_back((items, lease));
            }
            let Some((items, mut lease)) = started.pop_front() else { break };
            lease.finish()?;
            let prepared = prepare(span.index(items.start), lease.values());
            let sent = self.0.as_ref().map(|it| it.send(Some(Delivery { items, lease, prepared })));
            if !matches!(sent, Some(Ok(()))) {
                break;
            }
        }
        self.0 = None;
        Ok(())
    }
}

impl<T, P> Drop for Courier<T, P> {
    fn drop(&mut self) {
        if let Some(sender) = &self.0 {
            // The consumer may have gone already.
            let _ = sender.send(None);
        }
    }
}

//! Delivering chunks in order, through a bounded number of buffers.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::ops::{Range, RangeBounds};
use std::sync::mpsc::{self, Receiver, Sender};

use super::backlog::Backlog;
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
        let grain = Grain::of_bytes(size_of::<T>(), CPU_CHUNK, Backend::MAX_BUFFERED);
        let mut inbox = Inbox { early: BTreeMap::new(), due: 0 };
        let mut consume = |at, values: &[T], prepared| consume(span.index(at), values, prepared);
        let crew = |devices: &Self, backlog: &Backlog<()>| {
            let (sender, receiver) = mpsc::channel();
            let for_worker = move || {
                let (line, pool, leases) = (Line(sender.clone()), Pool::new(), VecDeque::new());
                move |_: &Worker| Ok(Courier { stream, span, prepare, line, pool, leases })
            };
            devices.run_beside(backlog, grain, for_worker, || inbox.empty(receiver, &mut consume))
        };
        self.for_host().until_done(Part::counting(span.count), crew).map(drop)
    }
}

struct Delivery<T, P> {
    items: Range<u64>,
    lease: Lease<T>,
    prepared: P,
}

/// The chunks that wait for earlier ones. It outlasts a crew, so no chunk is prepared twice.
struct Inbox<T, P> {
    early: BTreeMap<u64, Delivery<T, P>>,
    due: u64,
}

impl<T: Value, P> Inbox<T, P> {
    /// Consumes in order what a crew sends, until all its workers have ended.
    fn empty<E>(
        &mut self,
        lines: Receiver<Option<Delivery<T, P>>>,
        consume: &mut impl FnMut(u64, &[T], P) -> Result<(), E>,
    ) -> Result<(), E> {
        // If `consume` fails or panics these are dropped, which wakes the workers that lent them.
        let (mut early, mut is_ending) = (mem::take(&mut self.early), false);
        for message in lines {
            is_ending |= message.is_none();
            early.extend(message.map(|delivery| (delivery.items.start, delivery)));
            while let Some(Delivery { items, lease, prepared }) = early.remove(&self.due) {
                consume(self.due, lease.buffer.values(), prepared)?;
                self.due = items.end;
            }
            // The chunk that is due may now have to wait for the next crew.
            if is_ending {
                early.values_mut().for_each(|delivery| delivery.lease.buy_out());
            }
        }
        self.early = early;
        Ok(())
    }
}

/// A worker's line to the consumer. It sends `None` when the worker ends, however it does.
struct Line<T, P>(Sender<Option<Delivery<T, P>>>);

impl<T, P> Line<T, P> {
    fn send(&self, message: Option<Delivery<T, P>>) {
        // A consumer that has gone has halted the crew.
        let _ = self.0.send(message);
    }
}

impl<T, P> Drop for Line<T, P> {
    fn drop(&mut self) {
        self.send(None);
    }
}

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

    fn commit(&mut self, Part { items, .. }: &Part) -> Result<()> {
        let mut lease = self.leases.pop_front().expect("each part under way has a lease");
        lease.buffer.finish()?;
        let prepared = (self.prepare)(self.span.index(items.start), lease.buffer.values());
        self.line.send(Some(Delivery { items: items.clone(), lease, prepared }));
        Ok(())
    }

    fn end(self) {}
}

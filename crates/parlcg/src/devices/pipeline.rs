//! Delivering chunks in order, through a bounded number of buffers.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::ops::{Range, RangeBounds};
use std::sync::mpsc::{self, Receiver};

use bytemuck::cast_slice;

use super::buffers::{BUFFERS, Buffers, Lease};
use super::crew::{Crew, Parts};
use super::fold::CPU_CHUNK;
use super::list::Devices;
use super::part::{Grain, Part};
use crate::backend::Backend;
use crate::stream::Span;
use crate::{AnyStream, Error, Result, Stream, Value};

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
        let prepare = |first, bytes: &[u8]| prepare(first, cast_slice(bytes));
        let consume = |first, bytes: &[u8], prepared| consume(first, cast_slice(bytes), prepared);
        self.pipeline_bytes(stream.any(), range, prepare, consume)
    }

    /// [`Devices::pipeline`] for the command, whose type is chosen at run time.
    #[doc(hidden)]
    pub fn pipeline_bytes<P: Send, E: From<Error>>(
        &self,
        stream: &AnyStream,
        range: impl RangeBounds<u128>,
        prepare: impl Fn(u128, &[u8]) -> P + Sync,
        mut consume: impl FnMut(u128, &[u8], P) -> Result<(), E>,
    ) -> Result<(), E> {
        let (span, mut consumed) = (stream.span(range)?, Ok(()));
        let made =
            self.deliver(&Maker { stream, span, prepare: &prepare }, &mut |at, bytes, it| {
                if consumed.is_ok() {
                    consumed = consume(span.index(at), bytes, it);
                }
                consumed.is_ok()
            });
        consumed.and(made.map_err(E::from))
    }

    /// The workers are on other threads, so that making and consuming overlap.
    fn deliver<P: Send>(&self, maker: &Maker<P>, consume: Consumer<P>) -> Result<()> {
        let grain = Grain::of_bytes(maker.stream.value_size(), CPU_CHUNK, Backend::MAX_BUFFERED);
        let mut inbox = Inbox { early: BTreeMap::new(), due: 0, consume };
        self.for_host().until_done(Part::counting(maker.span.count), &mut |devices, backlog| {
            let mut seats = devices.seats(&backlog, grain);
            let helpers = devices.helpers_for(&seats, 0);
            seats.truncate(helpers.len().max(1));
            let crew = Crew::in_order(devices, &seats, backlog);
            if helpers.len() == 0 && !seats.is_empty() {
                let mut accept = |it| crew.halt_unless(|| inbox.accept(it));
                crew.serve(0, &mut |backend, parts| maker.make(backend, parts, &mut accept));
                return crew.end();
            }
            let (sender, receiver) = mpsc::channel();
            let help = |worker| {
                // A consumer that has gone has halted the crew.
                let mut send = |delivery| _ = sender.send(Some(delivery));
                crew.serve(worker, &mut |backend, parts| maker.make(backend, parts, &mut send));
                _ = sender.send(None);
            };
            helpers.run(&help, || crew.halt_unless(|| inbox.empty(receiver, seats.len())));
            crew.end()
        })
    }
}

/// Takes a chunk's position, its values and what was prepared of them. Returns whether to go on.
type Consumer<'a, P> = &'a mut dyn FnMut(u64, &[u8], P) -> bool;

struct Delivery<P> {
    items: Range<u64>,
    lease: Lease,
    prepared: P,
}

struct Maker<'a, P> {
    stream: &'a AnyStream,
    span: Span,
    prepare: &'a (dyn Fn(u128, &[u8]) -> P + Sync),
}

impl<P> Maker<'_, P> {
    /// Makes one worker's chunks.
    fn make(
        &self,
        backend: &Backend,
        parts: &mut Parts,
        send: &mut dyn FnMut(Delivery<P>),
    ) -> Result<()> {
        // A GPU has the next chunks queued while one is copied.
        let most_under_way = if backend.works_ahead() { BUFFERS - 1 } else { 1 };
        let (buffers, mut leases) = (Buffers::new(), VecDeque::new());
        loop {
            while leases.len() < most_under_way
                && let Some(mut lease) = buffers.lend(leases.is_empty())
                && let Some(part) = parts.begin()
            {
                backend.start(
                    self.stream,
                    self.span.part(part.items.clone()),
                    &mut lease.buffer,
                )?;
                leases.push_back(lease);
            }
            let Some(mut lease) = leases.pop_front() else { return Ok(()) };
            lease.buffer.finish()?;
            let items = parts.finish_oldest().expect("each lease has a part").items;
            let prepared = (self.prepare)(self.span.index(items.start), lease.buffer.bytes());
            send(Delivery { items, lease, prepared });
        }
    }
}

/// The chunks that wait for earlier ones. It outlasts a crew, so no chunk is prepared twice.
struct Inbox<'a, P> {
    early: BTreeMap<u64, Delivery<P>>,
    due: u64,
    consume: Consumer<'a, P>,
}

impl<P> Inbox<'_, P> {
    /// Consumes what `workers` send, until each has sent `None`. Returns whether to go on.
    fn empty(&mut self, receiver: Receiver<Option<Delivery<P>>>, workers: usize) -> bool {
        let mut ended = 0;
        while ended < workers {
            match receiver.recv().expect("the sender outlives the workers") {
                Some(delivery) => {
                    if !self.accept(delivery) {
                        return false;
                    }
                }
                None => ended += 1,
            }
            // The chunk that is due may now have to wait for the next crew.
            if ended > 0 {
                self.early.values_mut().for_each(|delivery| delivery.lease.detach());
            }
        }
        true
    }

    /// Consumes the chunks that `delivery` puts in order. Returns whether to go on.
    fn accept(&mut self, delivery: Delivery<P>) -> bool {
        // If `consume` fails or panics these are dropped, which wakes the workers that lent them.
        let mut early = mem::take(&mut self.early);
        early.insert(delivery.items.start, delivery);
        while let Some(Delivery { items, lease, prepared }) = early.remove(&self.due) {
            if !(self.consume)(self.due, lease.buffer.bytes(), prepared) {
                return false;
            }
            self.due = items.end;
        }
        self.early = early;
        true
    }
}

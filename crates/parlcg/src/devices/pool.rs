//! The buffers that a worker lends to the consumer.

use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};

use super::Worker;
use crate::cuda::Slot;
use crate::stream::Span;
use crate::{Result, Stream, Value};

/// Each worker has this many of its own, so the chunk that is due next can always be made.
pub const BUFFERS: usize = 4;

pub struct Pool<T> {
    home: Sender<Buffer<T>>,
    free: Receiver<Buffer<T>>,
}

/// A buffer that goes back to its pool when dropped.
pub struct Lease<T> {
    buffer: Buffer<T>,
    home: Sender<Buffer<T>>,
}

/// Memory is allocated on first use, so that a short run takes little.
enum Buffer<T> {
    Host(Vec<T>),
    Pinned(Slot),
}

impl<T> Pool<T> {
    pub fn new() -> Self {
        let (home, free) = mpsc::channel();
        for _ in 0..BUFFERS {
            drop(Lease { buffer: Buffer::Host(Vec::new()), home: home.clone() });
        }
        Self { home, free }
    }

    /// A free buffer, waiting for one if `wait`.
    pub fn lend(&self, wait: bool) -> Option<Lease<T>> {
        let buffer = if wait { self.free.recv().ok() } else { self.free.try_recv().ok() }?;
        Some(Lease { buffer, home: self.home.clone() })
    }
}

impl<T: Value> Lease<T> {
    /// Makes the values of `span`, or on a GPU starts to.
    pub fn start(&mut self, worker: &Worker, stream: &Stream<T>, span: Span) -> Result<()> {
        if let (Buffer::Host(_), Some(gpu)) = (&self.buffer, worker.gpu()) {
            self.buffer = Buffer::Pinned(Slot::new(gpu)?);
        }
        match &mut self.buffer {
            Buffer::Host(values) => {
                values.resize(span.count as usize, T::default());
                worker.cpu.fill(stream, span.first, values)
            }
            Buffer::Pinned(slot) => slot.start(stream.plan(), span),
        }
    }

    /// Waits for the values.
    pub fn finish(&mut self) -> Result<()> {
        if let Buffer::Pinned(slot) = &mut self.buffer { slot.finish() } else { Ok(()) }
    }

    pub fn values(&self) -> &[T] {
        match &self.buffer {
            Buffer::Host(values) => values,
            Buffer::Pinned(slot) => bytemuck::cast_slice(slot.bytes()),
        }
    }
}

impl<T> Drop for Lease<T> {
    fn drop(&mut self) {
        // If the worker has ended, the buffer is freed instead.
        let _ = self.home.send(mem::replace(&mut self.buffer, Buffer::Host(Vec::new())));
    }
}

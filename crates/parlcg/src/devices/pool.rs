//! The buffers that a worker lends to the consumer.

use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::backend::Buffer;

/// Each worker has this many of its own, so the chunk that is due next can always be made.
pub const BUFFERS: usize = 4;

pub struct Pool<T> {
    home: Sender<Buffer<T>>,
    free: Receiver<Buffer<T>>,
}

/// A buffer that goes back to its pool when dropped.
pub struct Lease<T> {
    pub buffer: Buffer<T>,
    home: Option<Sender<Buffer<T>>>,
}

impl<T> Pool<T> {
    pub fn new() -> Self {
        let (home, free) = mpsc::channel();
        for _ in 0..BUFFERS {
            drop(Lease { buffer: Buffer::default(), home: Some(home.clone()) });
        }
        Self { home, free }
    }

    /// A free buffer, waiting for one if `wait`.
    pub fn lend(&self, wait: bool) -> Option<Lease<T>> {
        let buffer = if wait { self.free.recv().ok() } else { self.free.try_recv().ok() }?;
        Some(Lease { buffer, home: Some(self.home.clone()) })
    }
}

impl<T> Lease<T> {
    /// Keeps the buffer, and gives the pool an empty one, so that its worker need not wait.
    pub fn buy_out(&mut self) {
        self.send_home(Buffer::default());
    }

    fn send_home(&mut self, buffer: Buffer<T>) {
        // If the worker has ended, the buffer is freed instead.
        let _ = self.home.take().map(|home| home.send(buffer));
    }
}

impl<T> Drop for Lease<T> {
    fn drop(&mut self) {
        let buffer = mem::take(&mut self.buffer);
        self.send_home(buffer);
    }
}

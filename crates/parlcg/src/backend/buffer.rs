//! Values on their way to host memory.

use crate::cuda::Slot;
use crate::{Result, Value};

/// It takes no memory until [`Backend::start`](super::Backend::start) gives it the device's kind.
pub enum Buffer<T> {
    Host(Vec<T>),
    Pinned(Slot),
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self::Host(Vec::new())
    }
}

impl<T: Value> Buffer<T> {
    /// Waits for the values.
    pub fn finish(&mut self) -> Result<()> {
        match self {
            Self::Host(_) => Ok(()),
            Self::Pinned(slot) => slot.finish(),
        }
    }

    pub fn values(&self) -> &[T] {
        match self {
            Self::Host(values) => values,
            Self::Pinned(slot) => bytemuck::cast_slice(slot.bytes()),
        }
    }
}

//! Working memory whose size the caller decides, so that a lack of it must be an error.

use bytemuck::{Zeroable, try_zeroed_vec};

use crate::{Error, Result};

pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    try_zeroed_vec(len).map_err(|()| Error::memory(len.saturating_mul(size_of::<T>())))
}

pub fn collected<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let (mut all, len) = (Vec::new(), items.len());
    all.try_reserve_exact(len).map_err(|_| Error::memory(len.saturating_mul(size_of::<T>())))?;
    all.extend(items);
    Ok(all)
}

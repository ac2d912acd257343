//! Learning which element a kernel has refused.

use super::launcher::Launcher;
use crate::Result;
use crate::cuda::driver::Pinned;
use crate::lock::lock;

/// What becomes of an element that a kernel refuses.
#[derive(Clone, Copy, PartialEq)]
pub enum Check {
    /// There is none, since they have been checked.
    Done,
    /// The host waits, and names it.
    Awaited,
    /// It ends the kernel, as an assertion on the device does.
    Fatal,
}

impl Launcher<'_> {
    /// As [`Launcher::error_index`] if the check is awaited. Otherwise the address is 0.
    pub fn checked(
        self,
        check: Check,
        launch: impl FnOnce(u64) -> Result<()>,
    ) -> Result<Option<u64>> {
        if check == Check::Awaited { self.error_index(launch) } else { launch(0).map(|()| None) }
    }

    /// Has `launch` queue a kernel that may lower the `u64` at an address, and waits for the result.
    ///
    /// That is in host memory, so a kernel that finds nothing costs no copy.
    pub fn error_index(self, launch: impl FnOnce(u64) -> Result<()>) -> Result<Option<u64>> {
        let spare = lock(&self.gpu.error_index_buffers).pop();
        let buffer =
            spare.map_or_else(|| Pinned::new(&self.queue.context, size_of::<u64>()), Ok)?;
        let index = buffer.start.cast::<u64>();
        // SAFETY: pinned memory is aligned to a page, and no kernel is using this.
        unsafe { index.write_volatile(u64::MAX) };
        launch(index as u64)?;
        self.queue.synchronize()?;
        // SAFETY: as above.
        let found = unsafe { index.read_volatile() };
        lock(&self.gpu.error_index_buffers).push(buffer);
        Ok((found != u64::MAX).then_some(found))
    }
}

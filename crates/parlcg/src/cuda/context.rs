//! A GPU's primary context, which every CUDA library in the process shares.

use std::marker::PhantomData;

use cudarc::driver::sys::CUcontext;

use super::driver::{Hardware, call, query};
use crate::Result;

/// It is never released: starting one again takes a quarter of a second.
#[derive(Clone, Copy, Debug)]
pub struct Context(CUcontext);

// SAFETY: a context may be current on any number of threads.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

/// Keeps a context current on this thread, and then gives the caller back its own.
pub struct Current {
    pushed: bool,
    on_this_thread: PhantomData<CUcontext>,
}

impl Context {
    pub fn retain(hardware: &Hardware) -> Result<Self> {
        // SAFETY: the device exists.
        unsafe { query!(cuDevicePrimaryCtxRetain(hardware.device)) }.map(Self)
    }

    #[cfg(feature = "cust")]
    pub fn is(self, other: CUcontext) -> bool {
        self.0 == other
    }

    pub fn enter(self) -> Result<Current> {
        // SAFETY: the context lives for ever.
        unsafe {
            let current: CUcontext = query!(cuCtxGetCurrent())?;
            let pushed = current != self.0;
            if pushed {
                call!(cuCtxPushCurrent_v2(self.0))?;
            }
            Ok(Current { pushed, on_this_thread: PhantomData })
        }
    }

    /// Runs `body` with this context current.
    pub fn with<R>(self, body: impl FnOnce() -> Result<R>) -> Result<R> {
        let _current = self.enter()?;
        body()
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        if self.pushed {
            // SAFETY: `enter` pushed a context on this thread.
            let _: Result<CUcontext> = unsafe { query!(cuCtxPopCurrent_v2()) };
        }
    }
}

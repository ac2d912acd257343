//! Calling the NVIDIA driver.

use std::ffi::CStr;

use cudarc::driver::sys::{self, CUresult};

use crate::{Error, Result};

/// Calls a function of the driver, and names it if it fails.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::cuda::driver::check(
            stringify!($function),
            cudarc::driver::sys::$function($($argument),*),
        )
    };
}
pub(super) use call;

/// [`call!`], for a function that returns a value through its first argument.
macro_rules! query {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut value = Default::default();
        $crate::cuda::driver::call!($function(&raw mut value, $($argument),*)).map(|()| value)
    }};
}
pub(super) use query;

pub fn check(function: &str, result: CUresult) -> Result<()> {
    use CUresult::*;
    let cause = match result {
        CUDA_SUCCESS => return Ok(()),
        CUDA_ERROR_OUT_OF_MEMORY => "out of memory; stop other work on the GPU, or use the CPU",
        CUDA_ERROR_STUB_LIBRARY => {
            "the NVIDIA driver is a stub; take its folder off the library path, or use the CPU"
        }
        CUDA_ERROR_UNSUPPORTED_PTX_VERSION => "the NVIDIA driver is too old; update it",
        _ => &format!("{}; check the GPU with nvidia-smi, or use the CPU", describe(result)),
    };
    let code = result as u32;
    let error = Error::device(format!("{function} failed with CUDA error {code}: {cause}"));
    Err(error.with_cuda_code(Some(code)))
}

fn describe(result: CUresult) -> String {
    let mut text = c"unknown error".as_ptr();
    // SAFETY: the driver gives a static C string, or null for a code that it does not know.
    unsafe {
        let _ = sys::cuGetErrorString(result, &raw mut text);
        if text.is_null() { c"unknown error" } else { CStr::from_ptr(text) }
    }
    .to_string_lossy()
    .into_owned()
}

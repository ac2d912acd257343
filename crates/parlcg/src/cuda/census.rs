//! Finding the NVIDIA driver and its GPUs.

use std::error::Error as _;
use std::sync::LazyLock;

use cudarc::driver::sys::{self, CUresult};

use super::driver::{check, query};
use crate::{Error, Result};

/// CUDA 11.8, the first that reads our PTX.
const OLDEST_DRIVER: i32 = 11_080;
const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// What a search for GPUs found.
pub enum Census {
    Gpus(usize),
    /// There are none, for this reason.
    Absent(&'static str),
    /// A driver is installed, but fails in this way.
    Broken(Error),
}

/// Searches once. Only after [`Census::Gpus`] may the driver be called: cudarc panics without one.
pub fn census() -> &'static Census {
    static CENSUS: LazyLock<Census> = LazyLock::new(|| search().unwrap_or_else(Census::Broken));
    &CENSUS
}

fn search() -> Result<Census> {
    // SAFETY: loading the driver runs only its own initialisers, and no call below needs a context.
    unsafe {
        if !sys::is_culib_present() {
            return Ok(missing_library());
        }
        match sys::cuInit(0) {
            CUresult::CUDA_ERROR_NO_DEVICE => return Ok(Census::Absent(NONE_VISIBLE)),
            result => check("cuInit", result)?,
        }
        let version: i32 = query!(cuDriverGetVersion())?;
        if version < OLDEST_DRIVER {
            let name = |version: i32| format!("CUDA {}.{}", version / 1000, version % 1000 / 10);
            let (found, needed) = (name(version), name(OLDEST_DRIVER));
            return Err(Error::device(format!(
                "the NVIDIA driver is too old: it supports {found}; update it to one for {needed} \
                 or later, or use the CPU"
            )));
        }
        let count: i32 = query!(cuDeviceGetCount())?;
        Ok(if count > 0 { Census::Gpus(count as usize) } else { Census::Absent(NONE_VISIBLE) })
    }
}

const NONE_VISIBLE: &str = "the NVIDIA driver sees no GPU; check CUDA_VISIBLE_DEVICES";

/// Tells a driver that is not there from one that does not load.
fn missing_library() -> Census {
    // SAFETY: loading the driver runs only its own initialisers.
    let error = unsafe { libloading::Library::new(LIBRARY) }.err();
    let cause = error.as_ref().and_then(|error| error.source()).map(ToString::to_string);
    // The loader starts with the bare name only if it found no such file.
    match cause.filter(|cause| cfg!(target_os = "linux") && !cause.starts_with(LIBRARY)) {
        Some(cause) => Census::Broken(Error::device(format!(
            "the NVIDIA driver does not load ({cause}); reinstall it, or use the CPU"
        ))),
        None => Census::Absent("no NVIDIA driver is installed"),
    }
}

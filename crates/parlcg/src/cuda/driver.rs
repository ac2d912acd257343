//! Finding the NVIDIA driver, and calling it.

use std::error::Error as _;
use std::ffi::CStr;
use std::sync::LazyLock;

use cudarc::driver::sys::{self, CUdevice_attribute, CUresult};

use crate::{Error, Result};

/// CUDA 11.8, the first that reads our PTX.
const OLDEST_DRIVER: i32 = 11_080;
/// Volta, for which the PTX is built.
const OLDEST_CAPABILITY: i32 = 7;
const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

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
    Err(Error::device(format!("{function} failed with CUDA error {}: {cause}", result as u32)))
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

/// What a search for GPUs found.
pub enum Census {
    Gpus(usize),
    /// There are none, for this reason.
    Absent(&'static str),
    /// A driver is installed, but fails in this way.
    Broken(String),
}

/// Searches once. Only after [`Census::Gpus`] may the driver be called: cudarc panics without one.
pub fn census() -> &'static Census {
    static CENSUS: LazyLock<Census> =
        LazyLock::new(|| search().unwrap_or_else(|error| Census::Broken(error.to_string())));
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
            return Ok(Census::Broken(format!(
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
        Some(cause) => Census::Broken(format!(
            "the NVIDIA driver does not load ({cause}); reinstall it, or use the CPU"
        )),
        None => Census::Absent("no NVIDIA driver is installed"),
    }
}

/// What a GPU is. Asking starts nothing on it.
#[derive(Debug)]
pub struct Hardware {
    pub device: sys::CUdevice,
    pub name: String,
    pub memory: usize,
    pub multiprocessors: u32,
    pub shared_memory_per_block: u32,
}

impl Hardware {
    /// # Safety
    /// The [`census`] must have found this GPU.
    pub unsafe fn of(ordinal: usize) -> Result<Self> {
        use CUdevice_attribute::*;
        // SAFETY: the driver is present, and ends the name with a zero within the given length.
        unsafe {
            let device = query!(cuDeviceGet(ordinal as i32))?;
            let mut name = [0; 256];
            call!(cuDeviceGetName(name.as_mut_ptr(), name.len() as i32 - 1, device))?;
            let name = CStr::from_ptr(name.as_ptr()).to_string_lossy().into_owned();
            let attribute = |which| query!(cuDeviceGetAttribute(which, device));
            if attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)? < OLDEST_CAPABILITY {
                return Err(Error::device(format!(
                    "the {name} is too old; use a GPU of compute capability {OLDEST_CAPABILITY}.0 \
                     or later, or the CPU"
                )));
            }
            let number = |which| attribute(which).map(i32::unsigned_abs);
            Ok(Self {
                device,
                name,
                memory: query!(cuDeviceTotalMem_v2(device))?,
                multiprocessors: number(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
                shared_memory_per_block: number(
                    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
                )?,
            })
        }
    }
}

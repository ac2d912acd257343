//! Intel's oneMKL, if it is on the library path.

use std::ffi::{c_int, c_void};

use anyhow::{Result, ensure};
use libloading::Library;

/// The generators that it is tried with, and their numbers in `mkl_vsl_defines.h`.
pub const GENERATORS: [(&str, c_int); 3] =
    [("SFMT19937", 13 << 20), ("ARS5", 15 << 20), ("Philox", 16 << 20)];

/// A routine that takes two parameters, and the methods that it is tried with.
pub struct Routine(&'static str, pub &'static [c_int]);

pub const UNIFORM_F64: Routine = Routine("vdRngUniform", &[0]);
/// By Box and Muller's pairs, and by the inverse of the distribution function.
pub const NORMAL_F32: Routine = Routine("vsRngGaussian", &[1, 2]);
pub const NORMAL_F64: Routine = Routine("vdRngGaussian", &[1, 2]);

pub struct Mkl(Library);

impl Mkl {
    pub fn load() -> Option<Self> {
        // SAFETY: loading runs only the library's own initialisers.
        unsafe { Library::new("libmkl_rt.so") }.ok().map(Self)
    }

    /// Fills `out` so many `times`, with the parameters 0 and 1. `T` must be the routine's type.
    pub fn fill<T: From<u8>>(
        &self,
        (generator, &Routine(name, _), method): (c_int, &Routine, c_int),
        out: &mut [T],
        times: usize,
    ) -> Result<()> {
        type Stream = *mut c_void;
        type Fill<T> = unsafe extern "C" fn(c_int, Stream, c_int, *mut T, T, T) -> c_int;
        ensure!(name.starts_with(if size_of::<T>() == 4 { "vs" } else { "vd" }), "{name}'s type");
        let (mut stream, len) = (std::ptr::null_mut(), out.len().try_into()?);
        // SAFETY: these are the signatures of `mkl_vsl_functions.h`, and `out` holds `len` values.
        unsafe {
            let new = self
                .0
                .get::<unsafe extern "C" fn(*mut Stream, c_int, u32) -> c_int>("vslNewStream")?;
            let delete =
                self.0.get::<unsafe extern "C" fn(*mut Stream) -> c_int>("vslDeleteStream")?;
            let fill = self.0.get::<Fill<T>>(name)?;
            ensure!(new(&raw mut stream, generator, 1) == 0, "oneMKL has no such generator");
            let passed = (0..times)
                .all(|_| fill(method, stream, len, out.as_mut_ptr(), 0.into(), 1.into()) == 0);
            ensure!(delete(&raw mut stream) == 0 && passed, "{name} failed");
        }
        Ok(())
    }
}

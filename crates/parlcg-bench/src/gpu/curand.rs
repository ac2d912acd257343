//! cuRAND's host interface.

use anyhow::{Result, ensure};
use cudarc::curand::sys::{self, curandOrdering, curandRngType};

use super::Rig;

/// A generator and an ordering. The dynamic ordering gives different values on different GPUs.
#[derive(Clone, Copy)]
pub struct Mode(pub &'static str, curandRngType, curandOrdering);

pub const MODES: [Mode; 8] = {
    use curandOrdering::{
        CURAND_ORDERING_PSEUDO_DEFAULT as DEFAULT, CURAND_ORDERING_PSEUDO_DYNAMIC as DYNAMIC,
    };
    use curandRngType::*;
    [
        Mode("cuRAND XORWOW", CURAND_RNG_PSEUDO_XORWOW, DEFAULT),
        Mode("cuRAND XORWOW, dynamic", CURAND_RNG_PSEUDO_XORWOW, DYNAMIC),
        Mode("cuRAND Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10, DEFAULT),
        Mode("cuRAND Philox, dynamic", CURAND_RNG_PSEUDO_PHILOX4_32_10, DYNAMIC),
        Mode("cuRAND MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A, DEFAULT),
        Mode("cuRAND MRG32k3a, dynamic", CURAND_RNG_PSEUDO_MRG32K3A, DYNAMIC),
        Mode("cuRAND MTGP32, dynamic", CURAND_RNG_PSEUDO_MTGP32, DYNAMIC),
        Mode("cuRAND MT19937", CURAND_RNG_PSEUDO_MT19937, DEFAULT),
    ]
};
pub const PHILOX: [Mode; 2] = [MODES[2], MODES[3]];

/// What cuRAND's generators can write.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    U32,
    F32,
    F64,
    NormalF32,
    NormalF64,
    LogNormalF32,
    LogNormalF64,
    /// As `u32`, with this mean.
    Poisson(f64),
}

pub struct Curand(sys::curandGenerator_t);

impl Curand {
    pub fn new(Mode(_, generator, ordering): Mode) -> Result<Self> {
        let mut handle = std::ptr::null_mut();
        // SAFETY: the library is present, and the handle is used only once it has been made.
        unsafe {
            ensure!(sys::is_culib_present(), "cuRAND is not on the library path");
            sys::curandCreateGenerator(&raw mut handle, generator).result()?;
            let curand = Self(handle);
            sys::curandSetGeneratorOrdering(handle, ordering).result()?;
            Ok(curand)
        }
    }

    /// Goes back to the first value.
    pub fn rewind(&self) -> Result<()> {
        // SAFETY: the generator is live.
        Ok(unsafe { sys::curandSetGeneratorOffset(self.0, 0) }.result()?)
    }

    /// Queues a fill of `bytes` on the default stream.
    pub fn fill(&self, rig: &Rig, output: Output, bytes: usize) -> Result<()> {
        let (it, to, narrow, wide) = (self.0, rig.address(bytes), bytes / 4, bytes / 8);
        // SAFETY: the values fit.
        let status = unsafe {
            match output {
                Output::U32 => sys::curandGenerate(it, to as _, narrow),
                Output::F32 => sys::curandGenerateUniform(it, to as _, narrow),
                Output::F64 => sys::curandGenerateUniformDouble(it, to as _, wide),
                Output::NormalF32 => sys::curandGenerateNormal(it, to as _, narrow, 0.0, 1.0),
                Output::NormalF64 => sys::curandGenerateNormalDouble(it, to as _, wide, 0.0, 1.0),
                Output::LogNormalF32 => sys::curandGenerateLogNormal(it, to as _, narrow, 0.0, 1.0),
                Output::LogNormalF64 => {
                    sys::curandGenerateLogNormalDouble(it, to as _, wide, 0.0, 1.0)
                }
                Output::Poisson(mean) => sys::curandGeneratePoisson(it, to as _, narrow, mean),
            }
        };
        Ok(status.result()?)
    }
}

impl Drop for Curand {
    fn drop(&mut self) {
        // SAFETY: the generator is ours.
        _ = unsafe { sys::curandDestroyGenerator(self.0) };
    }
}

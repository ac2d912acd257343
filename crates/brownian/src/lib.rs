//! A step of Brownian dynamics, written as a user would write it. The benchmark times it.
#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(abi_ptx, stdarch_nvptx))]

#[cfg(target_arch = "nvptx64")]
#[allow(unsafe_code)]
mod cuda;

use parlcg_core::{Draw, Float, Normal};

/// The kernels, which `cargo xtask ptx` builds.
#[cfg(not(target_arch = "nvptx64"))]
pub const PTX: &str = include_str!("kernels.ptx");

/// x, y, z and one more, as CUDA's `float4` and `double4` are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub struct Position<T>(pub [T; 4]);

impl<T: Float> Position<T> {
    /// The position after a normal kick along each axis.
    #[inline(always)]
    #[must_use]
    pub fn kicked(self, mut rng: impl Draw) -> Self {
        let (Self([x, y, z, w]), normal) = (self, Normal::<T>::standard());
        Self([x + rng.draw(&normal), y + rng.draw(&normal), z + rng.draw(&normal), w])
    }
}

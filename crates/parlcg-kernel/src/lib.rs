//! The GPU kernels of `parlcg`. **This crate has no stable interface.**
//!
//! A kernel maps threads to indices and nothing more: every value comes from `parlcg-core`. Each
//! type here is one kernel's argument, and has what one thread does as a safe method, which tests
//! also run on the host. The module `device` adds the entry points and all that needs a GPU.
#![no_std]
#![cfg_attr(
    target_arch = "nvptx64",
    feature(abi_ptx, asm_experimental_arch, link_llvm_intrinsics, stdarch_nvptx),
    allow(internal_features)
)]

#[cfg(target_arch = "nvptx64")]
#[allow(unsafe_code)]
mod device;
mod fill;
mod gather;
mod source;
mod sums;

pub use fill::{Fill, Output};
pub use gather::Gather;
pub use source::{Source, Staging, Table};
pub use sums::Sums;

use parlcg_core::internal::{Hop, Ladder};

/// The threads of a warp.
pub const WARP: u32 = 32;

/// A launch has at most 2^`THREAD_BITS` threads.
pub const THREAD_BITS: usize = 18;

/// The jumps from thread 0's first value to any other thread's, one for each bit of its number.
pub type ThreadLadder<F> = Ladder<Hop<F>, THREAD_BITS>;

/// The values in device memory that a reducing kernel reads.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Reduction {
    /// The address of the values.
    pub values: u64,
    /// How many there are.
    pub count: u32,
    /// The address of one result for each warp.
    pub partials: u64,
}

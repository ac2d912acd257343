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

mod choices;
mod column;
mod constants;
#[cfg(target_arch = "nvptx64")]
#[allow(unsafe_code)]
mod device;
mod fill;
mod gather;
mod item_list;
mod items;
pub mod numpy;
mod origin;
mod pack;
mod path;
mod reduction;
mod running_sums;
mod sampling;
mod scores;
mod shuffles;
mod sums;
mod total;
mod vary;
mod weights;

pub use choices::Choices;
pub use column::Column;
pub use constants::Constants;
pub use fill::{FILL_THREAD_BITS, Fill, FillLadder, Sink};
pub use gather::Gather;
pub use item_list::{IdRange, ItemList, Middles};
pub use items::{AnyRows, Half, RangeRows, Rows};
pub use origin::{Origin, ThreadLadder};
pub use pack::{Axis, Element, MOST_AXES, Pack};
pub use path::PathWords;
pub use reduction::Reduction;
pub use running_sums::SumTile;
pub use sampling::{NormalTable, Sampling, Staging};
pub use scores::{MOST_TALLY_AXES, Scores, TallyAxis};
pub use shuffles::Shuffles;
pub use sums::Sums;
pub use total::add_share;
pub use vary::{Argument, Drawn, ItemWords, MOST_PARAMETERS, Vary, WordSource, drawn_word};
pub use weights::{TablePart, TableStage};

/// The threads of a warp.
pub const WARP: u32 = 32;

/// The shared memory in which a block lists the values that it has deferred.
pub const BACKLOG_BYTES: u32 = 32 << 10;

/// Any other launch than a fill has at most 2^`THREAD_BITS` threads.
pub const THREAD_BITS: usize = 18;

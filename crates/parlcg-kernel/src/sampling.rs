//! What a kernel needs to turn words into values.

use parlcg_core::internal::AnySampler;

/// The first argument of every generating kernel.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sampling {
    /// The distribution's parameters.
    pub sampler: AnySampler,
    /// The normal's table, which it may read.
    pub normal: NormalTable,
    /// The address of its own table, if it has one.
    pub table: u64,
}

/// The pieces of the normal's quantile, on the device.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct NormalTable {
    /// Their address in global memory.
    pub address: u64,
    /// The size of each.
    pub piece_bytes: u32,
    /// How many of them go to shared memory.
    pub staged_pieces: u32,
}

impl NormalTable {
    /// Shared memory holds this many interleaved copies. It serves 16-byte reads to eight threads
    /// at a time, and with a copy each they never wait for a bank.
    pub const COPIES: u32 = 8;

    /// The shared memory that a block needs.
    pub fn shared_bytes(&self) -> u32 {
        self.staged_pieces * self.piece_bytes * Self::COPIES
    }
}

/// How much of a [`NormalTable`] a block copies to shared memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Staging {
    /// None: the launch has no use for it, or is too short to repay the copy.
    Nothing,
    /// The pieces nearest the centre, which nearly every value uses.
    Likeliest,
    /// All of it.
    Everything,
}

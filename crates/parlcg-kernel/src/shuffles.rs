//! A new permutation for each of many of a key's items.

use parlcg_core::internal::{Network, Word};

use crate::Rows;

/// Each row is the first elements of its item's permutation, and each thread finds its own alone.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Shuffles {
    /// The first word of each row is its key.
    pub rows: Rows<u128>,
    /// The network, before its key.
    pub network: Network,
    /// The rows.
    pub count: u64,
}

impl Shuffles {
    /// The network of the row that starts at `state`.
    #[inline(always)]
    pub fn network_at(&self, state: u128) -> Network {
        self.network.keyed(self.rows.word(state))
    }

    /// The work of one thread. `start` gives a row's first state, and `store` takes a position and a
    /// value.
    #[inline(always)]
    pub fn run<B: Word>(
        &self,
        (thread, threads): (u32, u32),
        start: impl Fn(u64) -> u128,
        mut store: impl FnMut(u64, B),
    ) {
        let (mut position, width) = (u64::from(thread), self.rows.width);
        while position < self.count * width {
            let network = self.network_at(start(position / width));
            store(position, B::from_low(network.at(position % width)));
            position += u64::from(threads);
        }
    }
}

//! The values that belong to a list of identities.

use parlcg_core::internal::{Family, Ladder, Word};

use crate::{Origin, ThreadLadder};

/// Identity n owns the `width` values from index n·`width` on. A team of threads serves each
/// entry of the list, and each thread jumps to a run of its values.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Gather<F: Family, W: Word> {
    /// The words from index 0.
    pub origin: Origin<F, W>,
    entries: u64,
    width: u64,
    run: u64,
    team_bits: u32,
    threads: u32,
}

impl<F: Family, W: Word> Gather<F, W> {
    /// The threads that share `width` values.
    pub fn team_size(width: u64) -> u64 {
        const SHORTEST_RUN: u64 = 16;
        (width / SHORTEST_RUN).next_power_of_two()
    }

    /// The arguments for `threads` threads to serve a list of `entries` identities.
    pub fn new(
        origin: Origin<F, W>,
        entries: u64,
        width: u64,
        threads: u32,
    ) -> (Self, ThreadLadder<F>) {
        let team = Self::team_size(width);
        let ladder = Ladder::new(&origin.words, origin.words.hop(1));
        let run = width.div_ceil(team);
        (Self { origin, entries, width, run, team_bits: team.ilog2(), threads }, ladder)
    }

    /// The work of one thread. `identity` reads the list, and `store` takes a position and a value.
    #[inline(always)]
    pub fn run<B>(
        &self,
        ladder: &ThreadLadder<F>,
        thread: u32,
        sample: impl Fn(W) -> B,
        identity: impl Fn(u64) -> u64,
        mut store: impl FnMut(u64, B),
    ) {
        let mut task = u64::from(thread);
        while task >> self.team_bits < self.entries {
            let entry = task >> self.team_bits;
            let first = (task - (entry << self.team_bits)) * self.run;
            let index = u128::from(identity(entry)) * u128::from(self.width) + u128::from(first);
            let mut cursor = ladder.climb_far(&self.origin.words, index, self.origin.start);
            for column in first..self.width.min(first + self.run) {
                store(entry * self.width + column, sample(self.origin.words.next(&mut cursor)));
            }
            task += u64::from(self.threads);
        }
    }
}

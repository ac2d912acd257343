//! Sums of consecutive values, made and added in registers.

use parlcg_core::internal::{Family, Hop, Ladder, Real, Recurrence, Window, Word};

use crate::{Constants, Origin, THREAD_BITS, ThreadLadder, WARP};

/// A *team* of threads owns each sum, and each thread adds a run of its terms. The team is a
/// warp, or part of one where sums are short or many.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sums<F: Family, W: Word> {
    /// The words of the terms.
    pub origin: Origin<F, W>,
    /// The fixed point in which they are added.
    pub window: Window,
    /// A team has 2^`team_bits` threads.
    pub team_bits: u32,
    /// The number of sums.
    pub count: u32,
    leap: Hop<F>,
    teams: u32,
    /// The terms in each sum but the last.
    pub terms: u32,
    last_terms: u32,
    run: u32,
}

impl<F: Family, W: Word> Sums<F, W> {
    /// The threads that share each of `sums` sums of `terms` terms, so that about `threads` work.
    pub fn team_size(terms: u32, sums: u64, threads: u32) -> u32 {
        const SHORTEST_RUN: u32 = 32;
        let available = u64::from(threads).div_ceil(sums) as u32;
        (terms / SHORTEST_RUN).min(available).next_power_of_two().min(WARP)
    }

    /// The arguments for `threads` threads, in whole warps, to add `total_terms` values in sums of
    /// `terms` each. The last sum may be shorter.
    pub fn new(
        origin: Origin<F, W>,
        window: Window,
        terms: u32,
        total_terms: u64,
        threads: u32,
    ) -> (Self, ThreadLadder<F>) {
        let words = &origin.words;
        let count = total_terms.div_ceil(terms.into());
        let team_bits = Self::team_size(terms, count, threads).ilog2();
        let (run, teams) = (terms.div_ceil(1 << team_bits), threads >> team_bits);

        // The low bits of a thread's number count runs, and the others count sums.
        let mut ladder: ThreadLadder<F> = Ladder::new(words, words.hop(run.into()));
        let by_sum: ThreadLadder<F> = Ladder::new(words, words.hop(terms.into()));
        ladder.0[team_bits as usize..]
            .copy_from_slice(&by_sum.0[..THREAD_BITS - team_bits as usize]);

        let sums = Self {
            leap: words.power(&by_sum.0[0], teams.into()),
            origin,
            window,
            team_bits,
            count: i32::try_from(count).expect("too many sums for one launch") as u32,
            teams,
            terms,
            last_terms: (total_terms - (count - 1) * u64::from(terms)) as u32,
            run,
        };
        (sums, ladder)
    }

    /// The work of one thread, which gives `share` the number of each sum and its part in quanta.
    ///
    /// A warp's threads call `share` equally often, so the number can be past the last sum.
    #[inline(always)]
    pub fn run<T: Real>(
        &self,
        ladder: &ThreadLadder<F>,
        thread: u32,
        constants: &Constants,
        sample: impl Fn(W) -> T::Bits,
        mut share: impl FnMut(u32, i128),
    ) {
        let words = &self.origin.words;
        let skipped = (thread & !(u32::MAX << self.team_bits)) * self.run;
        let teams_before_in_warp = (thread % WARP) >> self.team_bits;
        let mut start = ladder.climb(words, thread.into(), self.origin.start);
        let mut sum = thread >> self.team_bits;
        while sum - teams_before_in_warp < self.count {
            let terms = if sum + 1 < self.count { self.terms } else { self.last_terms };
            let (terms, mut cursor) = (terms.saturating_sub(skipped).min(self.run), start);
            let quanta = if constants.fractions == 1 {
                Window::total_of_fractions::<T>(
                    terms,
                    #[inline(always)]
                    || Word::from_low(words.next(&mut cursor)),
                )
            } else {
                self.window.total(
                    terms,
                    #[inline(always)]
                    || T::from_word(sample(words.next(&mut cursor))).to_f64(),
                )
            };
            share(sum, quanta);
            start = words.apply(&self.leap, start);
            sum += self.teams;
        }
    }
}

//! Filling memory with consecutive values.

use parlcg_core::internal::{
    Cursor, Family, JumpOf, Ladder, Pieces, Recurrence, Shape, Walk, Word,
};

use crate::{Source, ThreadLadder};

/// Where one thread's values go. Positions count values from the start of the launch.
pub trait Output<W: Word> {
    /// Stores 16 bytes at `position`, which is a multiple of the values in them.
    fn store_group(&mut self, position: u64, group: W::Group);

    /// Stores one value.
    fn store(&mut self, position: u64, value: W);
}

/// Thread t jumps to the t-th group of 16 bytes, stores it, and leaps by the width of the grid.
/// So a warp's stores are adjacent, and a leap costs no more than a step.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Fill<F: Family, S: Shape> {
    /// The values.
    pub source: Source<F, S>,
    leap: JumpOf<F>,
    threads: u32,
    /// Every thread stores this many groups.
    rounds: u32,
    /// Threads below this one store another group. It stores the values after the last group.
    tail_thread: u32,
    tail_values: u32,
}

impl<F: Family, S: Shape> Fill<F, S> {
    /// The values in a group.
    pub const GROUP: u64 = 128 / S::Bits::BITS as u64;

    /// The arguments for `threads` threads to store `count` values, fewer than 2^32 groups each.
    pub fn new(source: Source<F, S>, count: u64, threads: u32) -> (Self, ThreadLadder<F>) {
        let source = source.in_pairs();
        let (words, groups) = (&source.words, count / Self::GROUP);
        let ladder = Ladder::new(words, words.hop(Self::GROUP.into()));
        let fill = Self {
            // Values that are half a step come four to a group, so this is whole steps.
            leap: words.hop((Self::GROUP * u64::from(threads)).into()).jump,
            source,
            threads,
            rounds: u32::try_from(groups / u64::from(threads)).expect("too few threads"),
            tail_thread: (groups % u64::from(threads)) as u32,
            tail_values: (count % Self::GROUP) as u32,
        };
        (fill, ladder)
    }

    /// The work of one thread.
    #[inline(always)]
    pub fn run(
        &self,
        ladder: &ThreadLadder<F>,
        thread: u32,
        pieces: &impl Pieces,
        output: &mut impl Output<S::Bits>,
    ) {
        let Source { words, start, .. } = &self.source;
        let mut cursor = ladder.climb(words, thread.into(), *start);
        let mut position = u64::from(thread) * Self::GROUP;
        for _ in 0..self.rounds + u32::from(thread < self.tail_thread) {
            output.store_group(position, self.group(cursor, pieces));
            cursor.state = words.family.recurrence().apply(&self.leap, cursor.state);
            position += u64::from(self.threads) * Self::GROUP;
        }
        if thread == self.tail_thread {
            for position in position..position + u64::from(self.tail_values) {
                output.store(position, self.source.next(&mut cursor, pieces));
            }
        }
    }

    #[inline(always)]
    fn group(&self, mut cursor: Cursor<F>, pieces: &impl Pieces) -> <S::Bits as Word>::Group {
        let Source { words, shape, .. } = &self.source;
        let mut whole = 0u64;
        S::Bits::group(
            #[inline(always)]
            |place| {
                let word = if !(words.are_halves() && words.walk == Walk::Pairs) {
                    words.next(&mut cursor)
                } else if place % 2 == 0 {
                    whole = words.next_whole(&mut cursor.state);
                    Word::from_low(whole)
                } else {
                    Word::from_high(whole)
                };
                shape.apply(word, pieces)
            },
        )
    }
}

//! NumPy's values from a batch of words, in three kernels.
//!
//! 1. Each thread follows the attempts through one *tile* of words, and marks those that give a
//!    value. It has to guess where the tile's first attempt starts.
//! 2. Each thread joins the tiles of one *strip*, as far as their guesses were right. The host does
//!    the same for the strips, and so places them in the output.
//! 3. Each warp writes the values of one strip, a *row* of adjacent words at a time. The marks tell
//!    a thread where its value goes, so it repeats no test and needs nothing from its neighbours.

use parlcg_core::internal::numpy::{Rejection, Ziggurats};
use parlcg_core::internal::{Binary128, Cursor, Hop, Ladder, Recurrence, Words};

use crate::{Origin, THREAD_BITS, ThreadLadder, WARP};

/// Consecutive attempts, by the positions of their words.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Stretch {
    /// Where the first starts.
    pub start: u32,
    /// Where the one after the last starts.
    pub end: u32,
    /// How many give a value.
    pub values: u32,
}

impl Stretch {
    /// Takes in `next` if that starts where this ends, and says whether it did.
    #[inline(always)]
    pub fn join(&mut self, next: &Self) -> bool {
        let follows = next.start == self.end;
        if follows {
            (self.end, self.values) = (next.end, self.values + next.values);
        }
        follows
    }
}

/// One attempt after another.
pub struct AttemptWalker<'a, R: Rejection> {
    /// The method.
    pub rejection: R,
    /// Its tables.
    pub tables: &'a Ziggurats,
    /// The words from the next attempt on.
    pub origin: Origin<Binary128, R::Word>,
    /// The position of the next attempt.
    pub position: u32,
}

impl<R: Rejection> AttemptWalker<'_, R> {
    /// Makes the next attempt, and says whether it gives a value.
    #[inline(always)]
    pub fn succeeds(&mut self) -> bool {
        let Self { rejection, tables, origin, position } = self;
        let mut next = || {
            *position += 1;
            origin.words.next(&mut origin.start)
        };
        let word = next();
        rejection.propose(tables, word).1 || rejection.settle(tables, word, next).is_some()
    }

    /// Moves to the first attempt that starts at or after `position`.
    ///
    /// Begun at any word, attempts soon fall into step with the true ones. So from a little before
    /// `position`, this is a good guess.
    #[inline(always)]
    pub fn reach(&mut self, position: u32) {
        while self.position < position {
            self.succeeds();
        }
    }
}

/// What the kernels tell each other about a batch.
#[repr(C)]
pub struct Worksheet {
    /// For each row, a bit for each word that starts an attempt with a value.
    pub marks: [u32; (Self::TILES * Self::LONGEST_TILE / WARP) as usize],
    /// The attempts that start in each tile.
    pub tiles: [Stretch; Self::TILES as usize],
}

/// What they and the host tell each other. It is in the host's memory, which spares two copies.
#[repr(C)]
pub struct Summary {
    /// The attempts that start in each strip, up to its first wrong guess.
    pub strips: [Stretch; Worksheet::STRIPS as usize],
    /// Where each strip's values begin in the output, and where the last one's end.
    pub places: [u32; Worksheet::STRIPS as usize + 1],
}

impl Worksheet {
    /// The most tiles in a batch.
    pub const TILES: u32 = 1 << THREAD_BITS;
    /// The most strips in a batch. Each has a tile for each thread of a warp.
    pub const STRIPS: u32 = Self::TILES / WARP;
    /// The most words in a tile.
    pub const LONGEST_TILE: u32 = 512;
}

/// One thread's work in the second kernel, for a batch of `tiles` tiles.
#[inline(always)]
pub fn join_strip(strip: u32, tiles: u32, tile: impl Fn(u32) -> Stretch) -> Option<Stretch> {
    let first = strip * WARP;
    (first < tiles).then(|| {
        let mut joined = tile(first);
        (first + 1..tiles.min(first + WARP)).all(|it| joined.join(&tile(it)));
        joined
    })
}

/// Words whose first starts an attempt.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Batch<R: Rejection> {
    /// The words.
    pub origin: Origin<Binary128, R::Word>,
    /// Where the second tile begins to read.
    second: Cursor<Binary128>,
    row: Hop<Binary128>,
    rejection: R,
    len: u32,
    tile_len: u32,
    run_up: u32,
}

impl<R: Rejection> Batch<R> {
    /// `len` words in tiles of `tile_len`, which is whole rows. Each guesses its start from
    /// `run_up` words before it. The ladder leads from tile to tile.
    pub fn new(
        rejection: R,
        origin: Origin<Binary128, R::Word>,
        [len, tile_len, run_up]: [u32; 3],
    ) -> (Self, ThreadLadder<Binary128>) {
        let Origin { words, start } = origin;
        let second = words.apply(&words.hop((tile_len - run_up).into()), start);
        let row = words.hop(WARP.into());
        let batch = Self { origin, second, row, rejection, len, tile_len, run_up };
        (batch, Ladder::new(&words, words.hop(tile_len.into())))
    }

    /// One thread's work in the first kernel. `mark` takes the number of a row and its marks.
    #[inline(always)]
    pub fn mark_tile(
        &self,
        (tables, ladder): (&Ziggurats, &ThreadLadder<Binary128>),
        tile: u32,
        mut mark: impl FnMut(u32, u32),
    ) -> Option<Stretch> {
        let Self { origin, rejection, .. } = *self;
        let mut row_start = tile * self.tile_len;
        if row_start >= self.len {
            return None;
        }
        let mut attempts = AttemptWalker { rejection, tables, origin, position: 0 };
        if tile > 0 {
            attempts.origin.start = ladder.climb(&origin.words, (tile - 1).into(), self.second);
            attempts.position = row_start - self.run_up;
            attempts.reach(row_start);
        }
        let (start, tile_end) = (attempts.position, self.len.min(row_start + self.tile_len));
        let mut values = 0;
        while row_start < tile_end {
            let (row_end, mut marks) = (tile_end.min(row_start + WARP), 0);
            while attempts.position < row_end {
                let bit = 1u32 << (attempts.position % WARP);
                marks |= if attempts.succeeds() { bit } else { 0 };
            }
            mark(row_start / WARP, marks);
            values += marks.count_ones();
            row_start = row_end;
        }
        Some(Stretch { start, end: attempts.position, values })
    }

    /// One thread's work in the third kernel, if its strip's values go to the `places`.
    #[inline(always)]
    pub fn write_strip(
        &self,
        (tables, ladder): (&Ziggurats, &ThreadLadder<Binary128>),
        (thread, places): (u32, [u32; 2]),
        marks: impl Fn(u32) -> u32,
        mut store: impl FnMut(u32, R::Bits),
    ) {
        let (Origin { words, start }, lane) = (self.origin, thread % WARP);
        let strip_start = ladder.climb(&words, (thread - lane).into(), start);
        let mut cursor = words.repeat(&words.one_step(), lane.into(), strip_start);
        let ([mut place, end], mut row) = (places, thread / WARP * self.tile_len);
        while place < end {
            let marks = marks(row);
            let own_place = place + (marks & ((1 << lane) - 1)).count_ones();
            if marks & 1 << lane != 0 && own_place < end {
                store(own_place, self.value_at(tables, &words, cursor));
            }
            cursor = words.apply(&self.row, cursor);
            (place, row) = (place + marks.count_ones(), row + 1);
        }
    }

    #[inline(always)]
    fn value_at(
        &self,
        tables: &Ziggurats,
        words: &Words<Binary128, R::Word>,
        mut cursor: Cursor<Binary128>,
    ) -> R::Bits {
        self.rejection.accepted(tables, words.at(cursor), || {
            cursor = words.step(cursor);
            words.at(cursor)
        })
    }
}

//! The next draws of many of a key's items, as a row for each.

use core::marker::PhantomData;

use parlcg_core::internal::{Affine, ItemJumps, ItemZero, Output, Recurrence, Running, Word};

use crate::{IdRange, Sink};

/// A float of 16 bits, to which a kernel can round its `f32` values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Half {
    /// IEEE 754's.
    F16 = 1,
    /// The one with the range of `f32`.
    Bf16,
}

/// Where rows start, and how their draws lie.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Rows<W> {
    /// Item 0, at its next draw.
    pub zero: ItemZero,
    /// The draws in each row.
    pub width: u64,
    word: PhantomData<W>,
}

impl<W: Word> Rows<W> {
    /// The steps that a draw takes. One of 32 bits takes a whole step too.
    pub const STEPS: u32 = W::BITS.div_ceil(u64::BITS);

    /// `width` draws of each item.
    pub fn new(zero: ItemZero, width: u64) -> Self {
        Self { zero, width, word: PhantomData }
    }

    /// The same draws of `key`, if these are of the [key that stands in](crate::ItemList::key).
    #[inline(always)]
    pub fn of_key(self, key: &ItemZero) -> Self {
        Self { zero: key.moved_as(&self.zero), ..self }
    }

    /// The word of the draw at `state`.
    #[inline(always)]
    pub fn word(&self, state: u128) -> W {
        self.zero.generator(state).next_word(Output::U64)
    }

    /// The jump along a row.
    pub fn along(&self, columns: u64) -> Affine<u128> {
        self.jump(&IdRange::default(), 0, columns as i64)
    }

    /// The jump down so many `rows`, and then forwards or backwards along one.
    pub fn jump(&self, ids: &IdRange, rows: u64, columns: i64) -> Affine<u128> {
        let down = ItemZero::SPACING.wrapping_mul(ids.step as u128).wrapping_mul(rows.into());
        let steps = down.wrapping_add_signed(i128::from(columns) * i128::from(Self::STEPS));
        let recurrence = self.zero.recurrence();
        recurrence.power(&recurrence.one_step(), steps)
    }

    /// The state at `column`, below 2^23, of the row that starts at `start`. `table` is
    /// `OWN_JUMPS`, or a copy.
    #[inline(always)]
    fn state(&self, table: &ItemJumps, start: u128, column: u32) -> u128 {
        match column * Self::STEPS {
            0 => start,
            steps => self.zero.jumped(&table[..3], start, steps.into()),
        }
    }

    /// The state of the next draw in the row. That takes fewer products than any other jump.
    #[inline(always)]
    fn next(&self, state: u128) -> u128 {
        (0..Self::STEPS).fold(state, |state, _| self.zero.recurrence().step(state))
    }
}

/// The state that `jump` leads to.
#[inline(always)]
pub(crate) fn leapt(jump: &Affine<u128>, state: u128) -> u128 {
    #[cfg(target_arch = "nvptx64")]
    return crate::device::mul_add(jump.multiplier, state, jump.increment);
    #[cfg(not(target_arch = "nvptx64"))]
    jump.multiplier.wrapping_mul(state).wrapping_add(jump.increment)
}

/// Rows of any width, for any ids. A team of threads serves each row, and they take its columns in
/// turn, so that their stores are adjacent.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnyRows<W> {
    rows: Rows<W>,
    leap: Affine<u128>,
    count: u64,
    team_bits: u32,
    threads: u32,
}

impl<W: Word> AnyRows<W> {
    /// The threads that share each of `count` rows, so that about `threads` work.
    pub fn team_size(width: u64, count: u64, threads: u32) -> u64 {
        const SHORTEST_RUN: u64 = 4;
        let available = u64::from(threads).div_ceil(count.max(1)).max(crate::WARP.into());
        (width / SHORTEST_RUN).min(available).next_power_of_two()
    }

    /// The job for `threads` threads to make `count` rows.
    pub fn new(rows: Rows<W>, count: u64, threads: u32) -> Self {
        let team = Self::team_size(rows.width, count, threads);
        Self { rows, leap: rows.along(team), count, team_bits: team.ilog2(), threads }
    }

    /// The `width`, if one thread makes each row and the driver is to unroll that. Otherwise 0.
    pub fn known_width(width: u64) -> u32 {
        if width <= 4 { width as u32 } else { 0 }
    }

    /// The same job, in which the compiler sees any `known_width`.
    #[inline(always)]
    pub fn knowing(self, known_width: u32) -> Self {
        match known_width {
            0 => self,
            _ => Self { rows: Rows::new(self.rows.zero, known_width.into()), team_bits: 0, ..self },
        }
    }

    /// As [`Rows::of_key`].
    #[inline(always)]
    pub fn of_key(self, key: &ItemZero) -> Self {
        Self { rows: self.rows.of_key(key), leap: key.own_jump(self.leap), ..self }
    }

    /// Item 0, at its next draw.
    #[inline(always)]
    pub fn zero(&self) -> &ItemZero {
        &self.rows.zero
    }

    /// The work of one thread. `start` gives the first state of a row, and is told the thread's next
    /// row if it has one. `store` takes a position and a value.
    #[inline(always)]
    pub fn run<B>(
        &self,
        own_jumps: &ItemJumps,
        thread: u32,
        sample: impl Fn(W) -> B,
        start: impl Fn(u64, Option<u64>) -> u128,
        mut store: impl FnMut(u64, B),
    ) {
        let Self { rows, leap, count, team_bits, threads } = *self;
        let mut task = u64::from(thread);
        while task >> team_bits < count {
            let (row, column) = (task >> team_bits, task as u32 & !(u32::MAX << team_bits));
            task += u64::from(threads);
            let next_row = Some(task >> team_bits).filter(|&it| it < count);
            let mut state = rows.state(own_jumps, start(row, next_row), column);
            let mut column = u64::from(column);
            loop {
                store(row * rows.width + column, sample(rows.word(state)));
                column += 1 << team_bits;
                if column >= rows.width {
                    break;
                }
                state = if team_bits == 0 { rows.next(state) } else { leapt(&leap, state) };
            }
        }
    }
}

/// Rows for a range of ids. The grid stores whole rows in each round, 16 bytes a thread. So
/// each of a thread's values stays in its column, and all leap down by the same number of rows.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RangeRows<W, B> {
    rows: Rows<W>,
    ids: IdRange,
    leap: Affine<u128>,
    /// From the last draw of a row to the first of the next.
    turn: Affine<u128>,
    /// The values of a round.
    round: u32,
    bits: PhantomData<B>,
}

impl<W: Word, B: Word> RangeRows<W, B> {
    const GROUP: u32 = 128 / B::BITS;

    /// Whether a grid of `threads` threads makes rows of this width in this way, with few of them idle.
    pub fn suits(width: u64, threads: u32) -> bool {
        Self::shortest_round(width) <= u64::from(threads * Self::GROUP / 8)
    }

    /// Whole rows, and whole warps' stores, so that each round starts as well aligned as the first.
    fn shortest_round(width: u64) -> u64 {
        let of_warp = u64::from(crate::WARP * Self::GROUP);
        width.saturating_mul(of_warp >> width.trailing_zeros().min(of_warp.ilog2()))
    }

    /// The job for `threads` threads, if that [suits](RangeRows::suits) the rows.
    pub fn new(rows: Rows<W>, ids: IdRange, threads: u32) -> Self {
        let least = Self::shortest_round(rows.width) as u32;
        let round = threads * Self::GROUP / least * least;
        let leap = rows.jump(&ids, u64::from(round) / rows.width, 0);
        let turn = rows.jump(&ids, 1, 1 - rows.width as i64);
        Self { rows, ids, leap, turn, round, bits: PhantomData }
    }

    /// As [`Rows::of_key`].
    #[inline(always)]
    pub fn of_key(self, key: &ItemZero) -> Self {
        let (leap, turn) = (key.own_jump(self.leap), key.own_jump(self.turn));
        Self { rows: self.rows.of_key(key), leap, turn, ..self }
    }

    /// The work of one thread. The tables are `ITEM_JUMPS` and `OWN_JUMPS`.
    #[inline(always)]
    pub fn run(
        &self,
        [item_jumps, own_jumps]: [&ItemJumps; 2],
        thread: u32,
        sample: impl Fn(W) -> B,
        sink: &mut impl Sink<B>,
    ) {
        let Self { rows, ids, leap, turn, round, .. } = self;
        let (first, width) = (thread * Self::GROUP, rows.width as u32);
        if first >= *round {
            return;
        }
        let (row_start, mut column) =
            (rows.zero.state_of(item_jumps, ids.id((first / width).into())), first % width);
        let mut state = rows.state(own_jumps, row_start, column);
        let mut start = || {
            let own = state;
            (column, state) = match column + 1 {
                next if next < width => (next, rows.next(state)),
                _ => (0, leapt(turn, state)),
            };
            own
        };
        // No loop, so that they stay in registers.
        let mut states = [start(), start(), start(), start()];
        let (mut position, end) = (u64::from(first), ids.count * rows.width);
        let mut next = |place: u32| {
            let state = &mut states[place as usize % 4];
            sample(rows.word(core::mem::replace(state, leapt(leap, *state))))
        };
        while position + u64::from(Self::GROUP) <= end {
            sink.store_group(position, B::group(&mut next));
            position += u64::from(*round);
        }
        B::group(|place| {
            let value = next(place);
            if position + u64::from(place) < end {
                sink.store(position + u64::from(place), value);
            }
            value
        });
    }
}

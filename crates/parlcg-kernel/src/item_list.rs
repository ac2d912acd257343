//! Which item each row of a launch has, and reaching it.

use parlcg_core::internal::{ItemJumps, ItemZero};

/// Evenly spaced ids, which may descend.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct IdRange {
    /// The first id.
    pub first: u64,
    /// From each id to the next.
    pub step: i128,
    /// How many there are.
    pub count: u64,
}

impl IdRange {
    /// The id at `position`.
    #[inline(always)]
    pub fn id(&self, position: u64) -> u64 {
        self.first.wrapping_add(position.wrapping_mul(self.step as u64))
    }
}

/// Where a kernel finds each row's item. An address is 0 if there is no such list.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ItemList {
    /// The ids, unless they are listed.
    pub range: IdRange,
    /// The address of an id for each row.
    pub ids: u64,
    /// The address of the steps that each row's item has taken beyond item 0.
    pub own_steps: u64,
    /// The address of `ITEM_JUMPS`.
    pub item_jumps: u64,
    /// The address of `OWN_JUMPS`.
    pub own_jumps: u64,
    /// The address of the key. The job is then for the state 0 and the increment 1, until a kernel has
    /// made it that key's.
    pub key: u64,
    /// An id with any of these bits ends the kernel.
    pub refused_bits: u64,
}

impl ItemList {
    /// The state at which `row` starts. `reach` gives the state of an id, and `load` reads a list's
    /// element for that row.
    #[inline(always)]
    pub fn start(
        &self,
        (zero, own_jumps): (&ItemZero, &ItemJumps),
        row: u64,
        reach: impl FnOnce(u64) -> u128,
        load: impl Fn(u64) -> u64,
    ) -> u128 {
        let state = reach(if self.ids == 0 { self.range.id(row) } else { load(self.ids) });
        if self.own_steps == 0 {
            state
        } else {
            zero.jumped(own_jumps, state, load(self.own_steps))
        }
    }
}

/// The items whose ids have only bits 16 to 26. Once a block has listed their states, an id below
/// 2^27 takes two products, and not four.
pub struct Middles;

impl Middles {
    /// How many there are.
    pub const COUNT: u32 = 1 << 11;
    /// The shared memory for their states.
    pub const BYTES: u32 = Self::COUNT * size_of::<u128>() as u32;

    /// The state at `place` in the list.
    #[inline(always)]
    pub fn state(zero: &ItemZero, table: &ItemJumps, place: u32) -> u128 {
        zero.jumped(&table[2..4], zero.state(), place.into())
    }

    /// The state of item `id`. `listed` reads the list.
    #[inline(always)]
    pub fn reach(
        zero: &ItemZero,
        table: &ItemJumps,
        id: u64,
        listed: impl Fn(u32) -> u128,
    ) -> u128 {
        // A byte at a time, so that no branch comes between the reads.
        let state = listed((id >> 16) as u32 % Self::COUNT);
        let state = zero.jumped(&table[1..2], zero.jumped(&table[..1], state, id), id >> 8);
        match id >> 27 {
            0 => state,
            high => zero.jumped(&table[3..], state, high << 3),
        }
    }
}

//! Reaching any item of any key through one constant table.
//!
//! The multiplier a is 1 + 4·q for an odd q. Let w = c/q, modulo 2^128. Then a step multiplies
//! 4·x + w by a, so n steps add B·(4·x + w) to x, where B = (aⁿ - 1)/4. B does not depend on the
//! increment c, so one table of it serves every key, and a jump costs a single product.

use crate::Pcg64Dxsm;
use crate::arithmetic::{Congruence, Wrapping};
use crate::family::{DXSM_MULTIPLIER, Family};
use crate::generators::{JUMPED_STEPS, Preset};

/// q, which is also the B of one step.
const QUARTER: u128 = (DXSM_MULTIPLIER as u128 - 1) / 4;

/// 1/q. An odd number is its own inverse modulo 8, and each Newton step doubles the good bits.
pub const QUARTER_INVERSE: u128 = {
    let mut inverse = QUARTER;
    while inverse.wrapping_mul(QUARTER) != 1 {
        inverse = inverse.wrapping_mul(2u128.wrapping_sub(inverse.wrapping_mul(QUARTER)));
    }
    inverse
};

/// For each byte of an id and each of its values, the B of the steps between those items.
pub type ItemJumps = [[u128; 256]; 8];

/// The one such table.
pub static ITEM_JUMPS: ItemJumps = jumps_by_byte(JUMPED_STEPS);

/// The same for each byte of a number of steps below 2^24.
pub type StepJumps = [[u128; 256]; 3];

/// With this, the threads of a short fill reach their first values without squaring.
pub static STEP_JUMPS: StepJumps = jumps_by_byte(1);

const fn jumps_by_byte<const PLACES: usize>(steps: u128) -> [[u128; 256]; PLACES] {
    let (mut unit, mut bit) = (0, u128::BITS);
    while bit > 0 {
        bit -= 1;
        unit = compose(unit, unit);
        if steps >> bit & 1 == 1 {
            unit = compose(unit, QUARTER);
        }
    }
    let (mut table, mut place) = ([[0; 256]; PLACES], 0);
    while place < PLACES {
        let mut byte = 1;
        while byte < 256 {
            table[place][byte] = compose(table[place][byte - 1], unit);
            byte += 1;
        }
        unit = compose(table[place][255], unit);
        place += 1;
    }
    table
}

/// The B of two jumps together, since (1 + 4·B)·(1 + 4·C) is 1 + 4·(B + C + 4·B·C).
const fn compose(first: u128, second: u128) -> u128 {
    first.wrapping_add(second).wrapping_add(first.wrapping_mul(second) << 2)
}

/// A key's item 0, from which its other items are jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct ItemZero {
    state: u128,
    increment: u128,
    /// w.
    shifted_origin: u128,
}

impl ItemZero {
    /// The steps from one item to the next.
    pub const SPACING: u128 = JUMPED_STEPS;

    pub(super) fn to_words(self) -> [u128; 3] {
        [self.state, self.increment, self.shifted_origin]
    }

    /// Jumps commute, so from an item 0 that has moved on, all items have moved on as far.
    #[inline(always)]
    pub fn new(Pcg64Dxsm { state, increment }: Pcg64Dxsm) -> Self {
        Self { state, increment, shifted_origin: increment.wrapping_mul(QUARTER_INVERSE) }
    }

    /// The state of item `id`. `table` is [`ITEM_JUMPS`], or a copy.
    #[inline(always)]
    pub fn state_of(&self, table: &ItemJumps, mut id: u64) -> u128 {
        let mut state = self.state;
        for place in table {
            state = self.jump(place[id as u8 as usize], state);
            id >>= 8;
            if id == 0 {
                break;
            }
        }
        state
    }

    /// Item 0's state after `steps` more steps. `table` is [`STEP_JUMPS`], or a copy.
    #[inline(always)]
    pub fn state_after(&self, table: &StepJumps, steps: u32) -> u128 {
        let entry = |place: usize| table[place][(steps >> (8 * place)) as u8 as usize];
        self.jump(entry(2), self.jump(entry(1), self.jump(entry(0), self.state)))
    }

    #[inline(always)]
    fn jump(&self, entry: u128, state: u128) -> u128 {
        entry.wrapping_mul((state << 2).wrapping_add(self.shifted_origin)).wrapping_add(state)
    }

    /// The generator at a state of this sequence.
    #[inline(always)]
    pub fn generator(&self, state: u128) -> Pcg64Dxsm {
        Pcg64Dxsm { state, increment: self.increment }
    }

    /// The arithmetic of a step.
    #[inline(always)]
    pub fn recurrence(&self) -> Congruence<Wrapping<u128>> {
        *self.generator(self.state).definition().family.recurrence()
    }
}

//! Reaching any item of any key through one constant table. `arithmetic/quarter.rs` has the algebra.

use crate::Pcg64Dxsm;
use crate::arithmetic::{Congruence, Quarter, Wrapping};
use crate::family::{DXSM_MULTIPLIER, Family};
use crate::generators::{JUMPED_STEPS, Preset};
use crate::internal::{Affine, Recurrence};

const QUARTER: Quarter = Quarter::of(DXSM_MULTIPLIER as u128);

/// 1/q.
pub const QUARTER_INVERSE: u128 = QUARTER.inverse();

/// For each byte of an id and each of its values, the B of the steps between those items.
pub type ItemJumps = [[u128; 256]; 8];

/// The one such table.
pub static ITEM_JUMPS: ItemJumps = QUARTER.table(JUMPED_STEPS);

/// The like for each byte of a number of steps, which takes an item along its own sequence.
pub static OWN_JUMPS: ItemJumps = QUARTER.table(1);

/// A CPU reaches many items by looking up these bits of each id. The rest take a short polynomial.
pub const LOW_BITS: u32 = 12;

/// The B of each value of those bits.
pub static LOW_JUMPS: [u128; 1 << LOW_BITS] = Quarter::multiples(ITEM_JUMPS[0][1]);

/// A key's item 0, from which its other items are jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
        let increment = increment | 1;
        Self { state, increment, shifted_origin: increment.wrapping_mul(QUARTER_INVERSE) }
    }

    /// This one after some steps. `unit` has taken as many from the state 0, with the increment 1.
    #[inline(always)]
    pub fn moved_as(&self, unit: &Self) -> Self {
        let first_step = self.recurrence().step(self.state).wrapping_sub(self.state);
        Self { state: unit.state.wrapping_mul(first_step).wrapping_add(self.state), ..*self }
    }

    /// The `jump` of a sequence whose increment is 1, for this one.
    #[inline(always)]
    pub fn own_jump(&self, jump: Affine<u128>) -> Affine<u128> {
        Affine { increment: jump.increment.wrapping_mul(self.increment), ..jump }
    }

    /// Its own state.
    #[inline(always)]
    pub fn state(&self) -> u128 {
        self.state
    }

    /// The state of item `id`. `table` is [`ITEM_JUMPS`], or a copy.
    #[inline(always)]
    pub fn state_of(&self, table: &ItemJumps, id: u64) -> u128 {
        self.jumped(table, self.state, id)
    }

    /// `state` after so many items or steps, for the `table` [`ITEM_JUMPS`] or [`OWN_JUMPS`]. Some
    /// of its places serve for the same bytes of a number.
    #[inline(always)]
    pub fn jumped(&self, table: &[[u128; 256]], mut state: u128, mut count: u64) -> u128 {
        for place in table {
            state = Quarter::jump(place[count as u8 as usize], self.shifted_origin, state);
            count >>= 8;
            if count == 0 {
                break;
            }
        }
        state
    }

    /// w. A jump multiplies 4·x + w by 4·B + 1.
    #[inline(always)]
    pub fn shifted_origin(&self) -> u128 {
        self.shifted_origin
    }

    /// The state of item x·2^[`LOW_BITS`] as a polynomial in x, from the constant term up.
    #[inline(always)]
    pub fn polynomial(&self) -> [u128; 10] {
        const UNIT: u128 = Quarter::multiples::<17>(ITEM_JUMPS[1][1])[1 << (LOW_BITS - 8)];
        const OF_B: [u128; 9] = Quarter::polynomial(UNIT);
        let scaled = (self.state << 2).wrapping_add(self.shifted_origin);
        core::array::from_fn(|j| if j == 0 { self.state } else { OF_B[j - 1].wrapping_mul(scaled) })
    }

    /// The state of item `id`, from that of the item whose low bits are 0 instead.
    #[inline(always)]
    pub fn with_low_bits(&self, state: u128, id: u64) -> u128 {
        Quarter::jump(LOW_JUMPS[id as usize % LOW_JUMPS.len()], self.shifted_origin, state)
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

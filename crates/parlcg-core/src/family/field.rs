//! The bits of a state that a generator's original shows.

use crate::arithmetic::Word;

/// Some adjacent bits of an aligned state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Field<W> {
    pub mask: W,
    pub shift: u32,
}

impl<W: Word> Field<W> {
    #[inline(always)]
    pub fn of(&self, state: W) -> W {
        state >> self.shift & self.mask
    }
}

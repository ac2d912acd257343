//! What every generating kernel starts from.

use parlcg_core::internal::{Choice, Cursor, Family, Form, Pieces, Shape, Unit, Walk, Words};

/// A stream's values from some index on.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Source<F: Family, S: Shape> {
    /// The words.
    pub words: Words<F, S::Word>,
    /// The position of the first.
    pub start: Cursor<F>,
    /// The way from a word to a value.
    pub shape: S,
}

impl<F: Family, S: Shape> Source<F, S> {
    /// The same values, read two at a time if each pair is one word.
    pub fn in_pairs(mut self) -> Self {
        if self.words.come_in_pairs(&self.start) {
            self.words.walk = Walk::Pairs;
        }
        self
    }

    /// The tags of the enums that select a code path.
    #[inline(always)]
    pub fn choices(&self) -> [u32; 4] {
        let (form, unit) = self.shape.choices();
        [self.words.reading.rule.tag(), self.words.walk.tag(), form.tag(), unit.tag()]
    }

    /// Replaces [`Source::choices`], by equal tags that are constants.
    #[inline(always)]
    pub fn set_choices(&mut self, [rule, walk, form, unit]: [u32; 4]) {
        self.words = self.words.with_rule(Choice::from_tag(rule));
        self.words.walk = Choice::from_tag(walk);
        self.shape = self.shape.with_choices(Form::from_tag(form), Unit::from_tag(unit));
    }

    /// The value at `cursor`, which moves on to the next.
    #[inline(always)]
    pub fn next(&self, cursor: &mut Cursor<F>, pieces: &impl Pieces) -> S::Bits {
        self.shape.apply(self.words.next(cursor), pieces)
    }
}

/// How much of the normal distribution's table a block copies to shared memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Staging {
    /// None: the launch has no use for it, or is too short to repay the copy.
    Nothing,
    /// The pieces nearest the centre, which nearly every value uses.
    Likeliest,
    /// All of it.
    Everything,
}

/// The normal distribution's table on the device.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Table {
    /// Its address in global memory.
    pub address: u64,
    /// How many of its pieces go to shared memory.
    pub staged_pieces: u32,
    /// The same as a choice of code path.
    pub staging: Staging,
}

impl Table {
    /// Shared memory holds this many interleaved copies. It serves 16-byte reads to eight threads
    /// at a time, and with a copy each they never wait for a bank.
    pub const COPIES: u32 = 8;
}

//! The words of a stream by index, which is what the SIMD and GPU back ends read.
//!
//! [`Words`] is itself a recurrence, one whose step is a whole *value*. That hides how many steps
//! of the generator a value takes (it may be half of one) and any stride.

use core::marker::PhantomData;

use crate::arithmetic::{Recurrence, Word};
use crate::choice::choice;
use crate::engine::Engine;
use crate::family::{Family, JumpOf, Output, Reading, StateOf, StepJumps, read_word, words_in};

choice! {
    /// How to get from one value to the next.
    pub enum Walk {
        /// By the generator's own step.
        Consecutive,
        /// Likewise, by two values that are the halves of one word.
        Pairs,
        /// By a jump.
        Strided,
    }
}

/// The position of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Cursor<F: Family> {
    /// The first state that the value reads.
    pub state: StateOf<F>,
    /// Whether the value is the high half of its word.
    pub high_half: bool,
}

/// A distance between values.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Hop<F: Family> {
    /// The whole steps.
    pub jump: JumpOf<F>,
    /// Whether half a step follows them.
    pub and_a_half: bool,
}

/// A stream of words of type `W`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Words<F: Family, W> {
    /// The arithmetic.
    pub family: F,
    /// The way from states to a word.
    pub reading: Reading<F::Rule>,
    /// The way to the next word.
    pub walk: Walk,
    hop: Hop<F>,
    word: PhantomData<W>,
}

impl<F: Family, W: Word> Words<F, W> {
    /// The words of `output` at the indices `first`, `first + stride`, …, and the cursor at `first`.
    pub fn new(engine: &Engine<F>, output: Output, first: u128, stride: u128) -> (Self, Cursor<F>) {
        let Engine { definition, state } = engine;
        let (family, reading) = (definition.family, definition.reading(output));
        let recurrence = family.recurrence();
        let hop = Hop { jump: recurrence.identity(), and_a_half: true };
        let mut words = Self { family, reading, walk: Walk::Consecutive, hop, word: PhantomData };
        if !words.are_halves() {
            let steps = definition.steps_of::<W>(output);
            let jump = recurrence.power(&recurrence.one_step(), steps.into());
            words.hop = Hop { jump, and_a_half: false };
        }
        let origin = Cursor { state: definition.ahead(*state), high_half: false };
        let start = words.repeat(&words.hop, first, origin);
        if stride != 1 {
            words.hop = words.power(&words.hop, stride);
            words.walk = Walk::Strided;
        }
        (words, start)
    }

    /// These words with their rule replaced by an equal one that is a constant.
    #[inline(always)]
    pub fn with_rule(self, rule: F::Rule) -> Self {
        Self {
            family: self.family.knowing(rule),
            reading: Reading { rule, ..self.reading },
            ..self
        }
    }

    /// Whether each value is half a step.
    #[inline(always)]
    pub fn are_halves(&self) -> bool {
        W::BITS == 32 && F::splits_in_halves(self.reading.rule)
    }

    /// Whether the values from `cursor` on can be read two at a time, by [`Words::next_whole`].
    pub fn come_in_pairs(&self, cursor: &Cursor<F>) -> bool {
        self.are_halves() && self.walk != Walk::Strided && !cursor.high_half
    }

    /// Whether each value is two consecutive 64-bit words, the high one first.
    pub fn are_doubles(&self) -> bool {
        words_in::<F, W>(self.reading) == 2 && self.walk != Walk::Strided
    }

    /// The consecutive words of one step each, of which these are halves or doubles.
    pub fn wholes(&self) -> Words<F, u64> {
        let Self { family, reading, .. } = *self;
        let hop = Hop { jump: family.recurrence().one_step(), and_a_half: false };
        Words { family, reading, walk: Walk::Consecutive, hop, word: PhantomData }
    }

    /// The cursor `values` values on, by a few products with entries of `table`. That serves the
    /// consecutive words of `pcg64dxsm` and `pcg64`, in whole steps of which there are under 2^32.
    #[inline(always)]
    pub fn skip(&self, table: &StepJumps, values: u64, cursor: Cursor<F>) -> Option<Cursor<F>> {
        // A step of those gives 64 bits.
        let bits = u128::from(values) * u128::from(W::BITS);
        let is_whole = self.walk != Walk::Strided && bits.is_multiple_of(64);
        let steps = u32::try_from(bits / 64).ok().filter(|_| is_whole)?;
        let state = self.family.skip(self.reading.rule, table, steps, cursor.state)?;
        Some(Cursor { state, ..cursor })
    }

    /// The distance of `values` values.
    pub fn hop(&self, values: u128) -> Hop<F> {
        self.power(&self.hop, values)
    }

    /// Reads a `V` from the states at `state`, and steps past them.
    #[inline(always)]
    pub fn next_whole<V: Word>(&self, state: &mut StateOf<F>) -> V {
        read_word(
            &self.family,
            self.reading,
            #[inline(always)]
            || core::mem::replace(state, self.family.recurrence().step(*state)),
        )
    }

    /// The word at `cursor`, which moves on to the next.
    #[inline(always)]
    pub fn next(&self, cursor: &mut Cursor<F>) -> W {
        let mut after = cursor.state;
        let word = if self.are_halves() {
            let whole: u64 = self.next_whole(&mut after);
            W::from_low(if cursor.high_half { whole >> 32 } else { whole })
        } else {
            self.next_whole(&mut after)
        };
        if self.walk == Walk::Strided {
            *cursor = self.step(*cursor);
        } else if self.are_halves() && !cursor.high_half {
            cursor.high_half = true;
        } else {
            *cursor = Cursor { state: after, high_half: false };
        }
        word
    }

    /// The word at `cursor`.
    #[inline(always)]
    pub fn at(&self, mut cursor: Cursor<F>) -> W {
        self.next(&mut cursor)
    }
}

impl<F: Family, W: Word> Recurrence for Words<F, W> {
    type State = Cursor<F>;
    type Jump = Hop<F>;

    #[inline(always)]
    fn identity(&self) -> Hop<F> {
        Hop { jump: self.family.recurrence().identity(), and_a_half: false }
    }

    #[inline(always)]
    fn one_step(&self) -> Hop<F> {
        self.hop
    }

    #[inline(always)]
    fn compose(&self, first: &Hop<F>, second: &Hop<F>) -> Hop<F> {
        let recurrence = self.family.recurrence();
        let mut jump = recurrence.compose(&first.jump, &second.jump);
        if self.are_halves() && first.and_a_half && second.and_a_half {
            jump = recurrence.compose(&jump, &recurrence.one_step());
        }
        Hop { jump, and_a_half: first.and_a_half != second.and_a_half }
    }

    #[inline(always)]
    fn apply(&self, hop: &Hop<F>, cursor: Cursor<F>) -> Cursor<F> {
        let recurrence = self.family.recurrence();
        let mut state = recurrence.apply(&hop.jump, cursor.state);
        if !self.are_halves() {
            return Cursor { state, high_half: false };
        }
        if cursor.high_half && hop.and_a_half {
            state = recurrence.step(state);
        }
        Cursor { state, high_half: cursor.high_half != hop.and_a_half }
    }
}

//! What every generating kernel starts from.

use parlcg_core::internal::{Choice, Cursor, Family, Hop, Ladder, Walk, Word, Words};

use crate::{Constants, THREAD_BITS};

/// The jumps from thread 0's first value to any other thread's, one for each bit of its number.
pub type ThreadLadder<F> = Ladder<Hop<F>, THREAD_BITS>;

/// A stream's words from some index on.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Origin<F: Family, W> {
    /// The words.
    pub words: Words<F, W>,
    /// The position of the first.
    pub start: Cursor<F>,
}

impl<F: Family, W: Word> Origin<F, W> {
    /// The same words, read two at a time if each pair is one step.
    pub fn in_pairs(mut self) -> Self {
        if self.words.come_in_pairs(&self.start) {
            self.words.walk = Walk::Pairs;
        }
        self
    }

    /// Takes the code path from `constants`.
    #[inline(always)]
    pub fn obey(&mut self, constants: &Constants) {
        self.words = self.words.with_rule(Choice::from_tag(constants.rule));
        self.words.walk = Choice::from_tag(constants.walk);
    }
}

/// Evaluates `$body` with `$W` and `$B` standing for the words and the bits of the values of a
/// sampler that has this profile. Each family has its kernels once for each such pair.
#[macro_export]
macro_rules! with_widths {
    ($profile:expr, $W:ident, $B:ident => $body:expr) => {
        $crate::with_widths!(
            $profile, $W, $B => $body; u32 u32, u64 u32, u64 u64, u128 u64, u128 u128
        )
    };
    ($profile:expr, $W:ident, $B:ident => $body:expr; $($word:ident $bits:ident),+) => {
        match ($profile.word_bits, 8 * $profile.value_type.size() as u32) {
            $(($word::BITS, $bits::BITS) => {
                type $W = $word;
                type $B = $bits;
                $body
            })+
            _ => unreachable!("no kernel has the widths of {}", $profile.name),
        }
    };
}

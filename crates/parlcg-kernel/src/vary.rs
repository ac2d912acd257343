//! Values that each have parameters of their own, from stored words or from a key's items.

use parlcg_core::Value;
use parlcg_core::internal::{
    Affine, ArgumentError, Context, ItemZero, Number, Parametric, Real, Word,
};

use crate::{ItemList, Rows};

/// The most parameters that a distribution has.
pub const MOST_PARAMETERS: usize = 4;

/// What is given for one parameter: a number for all values, or an array.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Argument {
    /// The number, if it is whole. Beside an array, what is added to each element.
    pub whole: i128,
    /// The number, if it is real.
    pub real: f64,
    /// Whether there is an array instead.
    pub is_array: bool,
    /// Whether the array holds `i64`.
    pub is_signed: bool,
    /// Whether the array holds `f32`. Otherwise its elements have 64 bits.
    pub is_f32: bool,
}

impl Argument {
    /// One value's number. `element` reads its element from the array, widened to 64 bits.
    #[inline(always)]
    pub fn number(&self, is_whole: bool, element: impl FnOnce() -> u64) -> Number {
        let bits = if self.is_array { element() } else { self.real.to_bits() };
        if !is_whole {
            return Number::Real(f64::from_bits(bits));
        }
        // In halves, which vector lanes can add.
        let listed = if self.is_array { bits } else { 0 };
        let (low, carry) = (self.whole as u64).overflowing_add(listed);
        let sign = if self.is_signed { listed as i64 >> 63 } else { 0 };
        let high = ((self.whole >> 64) as i64).wrapping_add(sign).wrapping_add(carry.into());
        Number::Whole(i128::from(high) << 64 | i128::from(low))
    }
}

/// The parameters of `count` values.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Vary {
    /// Those that the signature lacks are ignored.
    pub arguments: [Argument; MOST_PARAMETERS],
    /// The place of the signature among its row's.
    pub signature: u32,
    /// The values.
    pub count: u64,
}

impl Vary {
    /// Where there are two methods, a warp sorts this many values for each of its threads. The launch
    /// needs a `u16` of shared memory for each.
    pub const SORTED: u32 = 16;

    /// The sampler of one value. `element` reads its element from a parameter's array,
    /// widened to 64 bits.
    ///
    /// # Errors
    /// If the distribution refuses those parameters.
    #[inline(always)]
    pub fn sampler<S: Parametric>(
        &self,
        element: impl Fn(usize) -> u64,
    ) -> Result<S, ArgumentError> {
        // No loops, so that the compiler sees each signature and each kind of number.
        let (first, last) = const {
            let signatures = S::ROW.signatures();
            assert!(signatures.len() <= 2);
            (&signatures[0], &signatures[signatures.len() - 1])
        };
        let signature = if self.signature == 0 { first } else { last };
        macro_rules! numbers {
            ($($at:literal)+) => {[$(
                self.arguments[$at].number(first.domain.is_whole($at, S::Value::TYPE), || element($at))
            ),+]};
        }
        let numbers: [Number; MOST_PARAMETERS] = numbers!(0 1 2 3);
        S::from_arguments(signature, &numbers)
    }
}

/// Where a kernel that varies a sampler gets its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum WordSource {
    /// It needs none, since it only checks the parameters.
    Nothing,
    /// An ordinary draw has stored them.
    Stored,
    /// Each value is the next draw of an item of its own.
    Items,
    /// The same, for a range of ids, so a thread leaps from each of its items to the next.
    Range,
}

/// The items of such a kernel.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ItemWords {
    /// Item 0, at its next draw.
    pub zero: ItemZero,
    /// Each value's item.
    pub list: ItemList,
    /// For a range, the jump by as many items as the launch has threads.
    pub leap: Affine<u128>,
}

impl ItemWords {
    /// The way for `threads` threads to reach the items of `list`.
    pub fn new(zero: ItemZero, list: ItemList, threads: u32) -> (WordSource, Self) {
        if (list.ids, list.own_steps) != (0, 0) || list.range.count <= 4 * u64::from(threads) {
            return (WordSource::Items, Self { zero, list, ..Self::default() });
        }
        let leap = Rows::<u64>::new(zero, 1).jump(&list.range, threads.into(), 0);
        (WordSource::Range, Self { zero, list, leap })
    }
}

/// A context for words that may have been drawn as `Standard` values, whose floats are then finished.
pub struct Drawn<C> {
    /// That of the sampler.
    pub context: C,
    /// Whether they were.
    pub is_stored: bool,
}

impl<C: Context> Context for Drawn<C> {
    #[inline(always)]
    fn unit<F: Real>(&self, word: F::Bits) -> F {
        if self.is_stored { F::from_word(word) } else { self.context.unit(word) }
    }

    #[inline(always)]
    fn normal<F: Real>(&self, word: F::Bits) -> F {
        self.context.normal(word)
    }

    #[inline(always)]
    fn entry(&self, position: u32) -> u64 {
        self.context.entry(position)
    }
}

/// The word that `drawn` holds in memory. Of two `u64`, the first is the high half.
#[inline(always)]
pub fn drawn_word<W: Word>(drawn: W) -> W {
    let bits: u128 = drawn.into();
    W::from_low(if W::BITS == u128::BITS { bits.rotate_left(u64::BITS) } else { bits })
}

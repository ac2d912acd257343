//! Keys, which give each purpose, time step and particle its own values.

mod jumps;
mod path;
#[cfg(feature = "serde")]
mod saved;

pub use jumps::{ITEM_JUMPS, ItemJumps, ItemZero, LOW_BITS, LOW_JUMPS, OWN_JUMPS, QUARTER_INVERSE};
pub use path::{KeyPath, item_words, path_words};

use bytemuck::pod_read_unaligned;

use crate::Pcg64Dxsm;
use crate::generators::SeedSequence;

/// A name for one purpose of random values. It has children, to any depth, and items.
///
/// Give every purpose and time step its own [`child`](Key::child), and every particle its own
/// [`item`](Key::item). Its values then depend on nothing else: not on the other particles, their
/// order or number, or who computes them.
///
/// ```
/// use parlcg_core::{Key, Normal, prelude::*};
///
/// let thermostat = Key::new(42).child("thermostat");
/// let (step, atom) = (25, 7);
/// let mut rng = thermostat.child(step).item(atom);
/// let kick: f64 = rng.draw(&Normal::standard());
/// assert_eq!(kick, Key::new(42).child("thermostat/25").item(7).draw(&Normal::standard()));
/// ```
///
/// It is small plain data, fit to pass to a kernel by value. Item `id` is NumPy's
/// `PCG64DXSM(SeedSequence(seed, spawn_key=path)).jumped(id)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Key {
    /// It follows from the sequence, and is kept so that an item need not derive it.
    zero: ItemZero,
    sequence: SeedSequence,
}

impl Key {
    /// The root of all keys of one run.
    #[inline]
    pub fn new(seed: u128) -> Self {
        Self::of(SeedSequence::new(seed))
    }

    /// The key for a part of this one's purpose: a name such as `"thermostat"`, or a number such as
    /// a time step.
    ///
    /// In text, `/` separates parts, and a part in plain decimal is that number. So
    /// `child("kick/25")` is `child("kick").child(25)`.
    ///
    /// # Panics
    /// If the number is negative.
    #[inline(always)]
    #[must_use]
    pub fn child(&self, path: impl KeyPath) -> Self {
        let mut sequence = self.sequence;
        path_words(&path, |word| sequence.absorb(word));
        Self::of(sequence)
    }

    /// The generator of one particle, atom, cell or trial. Asking again starts it again.
    #[inline(always)]
    pub fn item(&self, id: u64) -> Pcg64Dxsm {
        self.zero.generator(self.zero.state_of(&ITEM_JUMPS, id)).into_item()
    }

    #[inline(always)]
    fn of(sequence: SeedSequence) -> Self {
        Self { zero: ItemZero::new(Pcg64Dxsm::of_sequence(&sequence)), sequence }
    }
}

/// The five words from which the rest of a key follows.
#[inline(always)]
pub fn key_to_words(key: &Key) -> [u32; 5] {
    key.sequence.to_words()
}

/// The key of [`key_to_words`], if any key has these. The last is a product of odd numbers.
#[inline(always)]
pub fn key_from_words(words: [u32; 5]) -> Option<Key> {
    (words[4] % 2 == 1).then(|| Key::of(SeedSequence::from_words(words)))
}

/// The key's memory, with zeros for its padding: what a kernel takes as a `parlcg::key`.
#[inline(always)]
pub fn key_to_bytes(key: &Key) -> [u8; size_of::<Key>()] {
    let mut bytes = [0; size_of::<Key>()];
    let (zero, sequence) = bytes.split_at_mut(size_of::<ItemZero>());
    zero.copy_from_slice(bytemuck::bytes_of(&key.zero.to_words()));
    sequence[..size_of::<SeedSequence>()].copy_from_slice(bytemuck::bytes_of(&key_to_words(key)));
    bytes
}

/// The key of [`key_to_bytes`], if these are any key's.
#[inline(always)]
pub fn key_from_bytes(bytes: &[u8; size_of::<Key>()]) -> Option<Key> {
    let (zero, sequence) = bytes.split_at(size_of::<ItemZero>());
    let key = key_from_words(pod_read_unaligned(&sequence[..size_of::<SeedSequence>()]))?;
    let ([a, b, c], [x, y, z]): (_, [u128; 3]) = (key.zero.to_words(), pod_read_unaligned(zero));
    (a == x && b == y && c == z).then_some(key)
}

/// The child whose path has these [`path_words`].
#[inline(always)]
pub fn key_at_words(key: &Key, words: &[u32]) -> Key {
    let mut sequence = key.sequence;
    words.iter().for_each(|&word| sequence.absorb(word));
    Key::of(sequence)
}

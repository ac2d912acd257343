//! A generator's state, as its original stores it.

use core::ops::Deref;

use crate::ParameterError;

/// The numbers in a generator's state: x; x and the increment for PCG; six words for `mrg32k3a`.
///
/// It dereferences to a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    words: [u128; 6],
    len: usize,
}

impl State {
    #[inline]
    pub(crate) fn new(words: &[u128]) -> Self {
        let mut state = Self { words: [0; 6], len: words.len() };
        state.words[..words.len()].copy_from_slice(words);
        state
    }

    /// Checks the number of words.
    pub(crate) fn expect<const N: usize>(words: &[u128]) -> Result<[u128; N], ParameterError> {
        words.try_into().map_err(|_| ParameterError::StateWords { expected: N, found: words.len() })
    }
}

impl Deref for State {
    type Target = [u128];

    #[inline]
    fn deref(&self) -> &[u128] {
        &self.words[..self.len]
    }
}

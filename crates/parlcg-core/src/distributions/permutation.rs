//! Permutations, of which any element can be found alone.

use core::marker::PhantomData;

use super::count;
use super::network::Network;
use super::sampler::{Context, Sampler};
use super::signature::{ArgumentError, Domain, FromArguments, Number, Signature};
use crate::{Integer, ParameterError};

pub const SIGNATURES: &[Signature] = &[Signature {
    name: "permutation",
    parameters: &["n"],
    defaults: &[],
    domain: Domain::WholeThenReal,
    python: None,
}];

/// The numbers below n in a random order. Each takes constant time and no memory, so workers can
/// share out the elements, and the first k are a sample without replacement.
///
/// ```
/// use parlcg_core::{Pcg64Dxsm, Permutation, prelude::*};
///
/// let deck = Permutation::new(52, &mut Pcg64Dxsm::seed_from_u64(1))?;
/// let mut cards: Vec<u64> = (0..52).map(|place| deck.at(place)).collect();
/// cards.sort_unstable();
/// assert!(cards.into_iter().eq(0..52));
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Permutation(Network);

impl Permutation {
    /// The permutation that the next two `u64` of `rng` choose.
    ///
    /// # Errors
    /// If `n` exceeds 2^63. Nothing has then been drawn.
    #[inline]
    pub fn new(n: u64, rng: &mut impl rand_core::Rng) -> Result<Self, ParameterError> {
        let network = Network::new(n.into())?;
        Ok(Self(
            network.keyed(u128::from(rng.next_u64()) << u64::BITS | u128::from(rng.next_u64())),
        ))
    }

    /// The element at `index`. From n on, that is the index itself.
    #[inline]
    pub fn at(&self, index: u64) -> u64 {
        self.0.at(index)
    }
}

/// The sampler of a permutation, whose words are the indices.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Shuffle<T>(Network, PhantomData<T>);

impl<T: Integer> FromArguments for Shuffle<T> {
    fn from_arguments(_: &Signature, arguments: &[Number]) -> Result<Self, ArgumentError> {
        let n = arguments[0].whole()?;
        let network = Network::new(n.try_into().or(Err(ParameterError::Negative("n", n as f64)))?)?;
        count::check_holds::<T>(network.count().saturating_sub(1))?;
        Ok(Self(network, PhantomData))
    }
}

impl<T: Integer> Sampler for Shuffle<T> {
    type Word = u64;
    type Value = T;

    #[inline(always)]
    fn sample(&self, index: u64, _: &impl Context) -> T {
        count::typed(self.0.at(index))
    }

    #[inline(always)]
    fn network(&mut self) -> Option<&mut Network> {
        Some(&mut self.0)
    }
}

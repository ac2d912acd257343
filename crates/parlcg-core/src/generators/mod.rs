//! The named generators. Each is a [`Preset`] here and a line in the table of `algorithm.rs`.

mod c_library;
mod java;
mod minstd;
mod mrg32k3a;
mod pcg;
mod seed_sequence;
mod transport;

pub use c_library::{Msvc, Musl, Rand48};
pub use java::Java;
pub use minstd::{Minstd, Minstd0};
pub use mrg32k3a::Mrg32k3a;
pub use pcg::{JUMPED_STEPS, Pcg32, Pcg64, Pcg64Dxsm, item_from_parts, item_to_parts};
pub use seed_sequence::SeedSequence;
pub use transport::{Mcnp, Mcnp48, Npb, OpenMc};

use crate::family::{Definition, Family, Sequence, StateOf};
use crate::seed::Seeds;
use crate::{ParameterError, Value};

/// Facts about a generator that do not enter its arithmetic.
#[derive(Clone, Copy, Debug)]
pub struct Info {
    pub name: &'static str,
    pub original: &'static str,
    pub default_seed: u128,
    pub seeds: Seeds,
    pub seed_bits: u32,
    pub substreams: SubstreamRule,
}

/// The substreams that a generator's original defines.
#[derive(Clone, Copy, Debug)]
pub enum SubstreamRule {
    None,
    /// They lie end to end, this many steps each.
    Blocks(u128),
    /// They start this many steps apart, which wraps around the period by design.
    Scattered(u128),
}

/// What makes a named generator. The type also has a field `state`, as its original stores it.
pub trait Preset: Sized {
    type Family: Family;
    type Native: Value;
    const INFO: Info;

    /// This is constant, or nearly, so that the compiler drops the rules that do not apply.
    fn definition(&self) -> Definition<Self::Family>;

    fn state_mut(&mut self) -> &mut StateOf<Self::Family>;

    /// Whether this is a key's item.
    fn is_item(&self) -> bool {
        false
    }

    /// The original's seeding. A negative seed is in two's complement.
    fn seeded(seed: u128) -> Self;

    /// From the state as the original stores it.
    #[inline]
    fn from_words(words: &[u128]) -> Result<Self, ParameterError> {
        let mut rng = Self::seeded(1);
        *rng.state_mut() = rng.definition().family.recurrence().import(words)?;
        Ok(rng)
    }

    /// From random bytes, for `SeedableRng::from_seed`.
    fn from_bytes(bytes: &[u8]) -> Self {
        let mut rng = Self::seeded(1);
        *rng.state_mut() = rng.definition().family.recurrence().state_from_bytes(bytes);
        rng
    }
}

/// The state modulo 2^`bits` that is `x`, aligned.
const fn aligned(x: u128, bits: u32) -> u64 {
    (x as u64) << (64 - bits)
}

/// Implements the public traits for a [`Preset`].
macro_rules! impl_generator {
    ($name:ident, $bytes:literal) => {
        const _: () = {
            use $crate::arithmetic::Word;
            use $crate::engine::Engine;
            use $crate::family::{AnyJump, Output};
            use $crate::generator::{Leaping, Running, impl_rng};
            use $crate::generators::$name;

            impl $name {
                #[inline(always)]
                pub(crate) fn engine(&self) -> Engine<<Self as Preset>::Family> {
                    Engine { definition: self.definition(), state: self.state }
                }
            }

            impl Running for $name {
                #[inline(always)]
                fn next_word<W: Word>(&mut self, output: Output) -> W {
                    self.definition().next_word(output, &mut self.state)
                }
                #[inline(always)]
                fn steps_of<W: Word>(&self, output: Output) -> u32 {
                    self.definition().steps_of::<W>(output)
                }
                #[inline(always)]
                fn f64_unit(&self) -> $crate::unit::Unit {
                    self.definition().f64_unit
                }
                fn to_any(&self) -> AnyGenerator {
                    let mut any = AnyGenerator::new(Algorithm::$name, self.engine().into());
                    any.is_substream = self.is_item();
                    any
                }
            }

            impl Leaping for $name {
                #[inline]
                fn one_step(&self) -> AnyJump {
                    self.engine().one_step()
                }
                #[inline]
                fn leap(&mut self, jump: &AnyJump, times: u128) {
                    self.state = self.engine().leapt(jump, times);
                }
            }

            impl $crate::Draw for $name {
                type Native = <Self as Preset>::Native;

                #[inline]
                fn next_native(&mut self) -> Self::Native {
                    $crate::value::Repr::from_word(self.next_word(Output::Native))
                }
            }

            impl $crate::Generator for $name {}
            impl_rng!($name);
            $crate::generators::impl_seedable!(rand_core, $name, $bytes);
            #[cfg(feature = "rand_core_09")]
            $crate::generators::impl_seedable!(rand_core_09, $name, $bytes);
            #[cfg(feature = "serde")]
            $crate::saved::impl_serde!($name);

            impl From<$name> for AnyGenerator {
                fn from(rng: $name) -> Self {
                    rng.to_any()
                }
            }

            impl TryFrom<AnyGenerator> for $name {
                type Error = ParameterError;

                fn try_from(rng: AnyGenerator) -> Result<Self, ParameterError> {
                    match rng.algorithm() {
                        Algorithm::$name => Self::from_words(&rng.state()),
                        other => Err(ParameterError::OtherGenerator {
                            expected: Self::INFO.name,
                            found: other.name(),
                        }),
                    }
                }
            }
        };
    };
}
pub(crate) use impl_generator;

macro_rules! impl_seedable {
    ($rand_core:ident, $name:ident, $bytes:literal) => {
        impl $rand_core::SeedableRng for $name {
            type Seed = [u8; $bytes];

            fn from_seed(seed: Self::Seed) -> Self {
                Self::from_bytes(&seed)
            }

            /// Seeds as the original does, and so as `lcg-gen --seed` does.
            fn seed_from_u64(seed: u64) -> Self {
                Self::seeded(seed.into())
            }
        }
    };
}
pub(crate) use impl_seedable;

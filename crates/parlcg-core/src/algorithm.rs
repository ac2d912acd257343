//! The table of generators.

use core::fmt;

use crate::engine::Visit;
use crate::generators::{self, Info, Preset, SubstreamRule, impl_generator};
use crate::seed::Seeds;
use crate::{AnyGenerator, Lcg, ParameterError, Seed};

/// Declares [`Algorithm`] and implements the generator traits for each type in it.
macro_rules! algorithms {
    ($($name:ident, seeded by $bytes:literal bytes;)+) => {
        /// A generator's name, from which [`Algorithm::seed`] makes one at run time.
        ///
        /// ```
        /// use parlcg_core::{Algorithm, prelude::*};
        ///
        /// let mut rng = Algorithm::from_name("minstd").unwrap().seed(1)?;
        /// rng.jump_steps(9_999);
        /// assert_eq!(rng.next_native(), 399_268_537); // the C++ standard's 10,000th value
        /// # Ok::<(), parlcg_core::ParameterError>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(C)]
        #[non_exhaustive]
        pub enum Algorithm {
            $(#[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($name), ").")] $name,)+
            /// An LCG with parameters of your own.
            Lcg(Lcg),
        }

        impl Algorithm {
            /// Every generator that has a name.
            pub const NAMED: &'static [Self] = &[$(Self::$name),+];

            /// The generator with this state, given as [`AnyGenerator::state`] gives it.
            ///
            /// # Errors
            /// If there are too few or too many words, or they are not a state of this generator.
            pub fn at_state(self, words: &[u128]) -> Result<AnyGenerator, ParameterError> {
                match self {
                    $(Self::$name => generators::$name::from_words(words).map(Into::into),)+
                    Self::Lcg(lcg) => lcg.at_state(words),
                }
            }

            /// As [`at_state`](Self::at_state), but `visit` gets the engine in its own type.
            #[inline(always)]
            pub(crate) fn visit_at_state<V: Visit>(
                self,
                words: &[u128],
                visit: V,
            ) -> Result<V::Output, ParameterError> {
                match self {
                    $(Self::$name => Ok(visit.on(generators::$name::from_words(words)?.engine())),)+
                    Self::Lcg(lcg) => lcg.visit_at_state(words, visit),
                }
            }

            fn seeded(self, seed: u128) -> AnyGenerator {
                match self {
                    $(Self::$name => generators::$name::seeded(seed).into(),)+
                    Self::Lcg(lcg) => lcg.seed(seed),
                }
            }

            fn info(self) -> Info {
                match self {
                    $(Self::$name => generators::$name::INFO,)+
                    Self::Lcg(lcg) => Info {
                        name: "lcg",
                        original: "C++ linear_congruential_engine",
                        default_seed: 1,
                        seeds: Seeds::Unsigned128,
                        seed_bits: lcg.state_bits(),
                        substreams: SubstreamRule::None,
                    },
                }
            }
        }

        $(impl_generator!($name, $bytes);)+
    };
}

algorithms! {
    Pcg64Dxsm, seeded by 32 bytes;
    Pcg64, seeded by 32 bytes;
    Pcg32, seeded by 16 bytes;
    Mrg32k3a, seeded by 24 bytes;
    Rand48, seeded by 8 bytes;
    Java, seeded by 8 bytes;
    Minstd, seeded by 8 bytes;
    Minstd0, seeded by 8 bytes;
    Npb, seeded by 8 bytes;
    Mcnp, seeded by 8 bytes;
    Mcnp48, seeded by 8 bytes;
    OpenMc, seeded by 8 bytes;
    Musl, seeded by 8 bytes;
    Msvc, seeded by 8 bytes;
}

impl Algorithm {
    /// The generator of this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMED.iter().copied().find(|algorithm| algorithm.name().eq_ignore_ascii_case(name))
    }

    /// The name in lower case; `lcg` for [`Algorithm::Lcg`].
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// The program or function that this generator reproduces.
    pub fn original(self) -> &'static str {
        self.info().original
    }

    /// The seed to use where the user gave none.
    pub fn default_seed(self) -> Seed {
        self.info().default_seed.into()
    }

    /// How many bits of a seed the original keeps. Longer seeds repeat the streams of shorter ones.
    pub fn seed_bits(self) -> u32 {
        self.info().seed_bits
    }

    /// The generator as its original seeds it, and as `seed_from_u64` does.
    ///
    /// # Errors
    /// If `seed` is negative or exceeds 64 bits, and the original's cannot.
    pub fn seed(self, seed: impl Into<Seed>) -> Result<AnyGenerator, ParameterError> {
        Ok(self.seeded(self.seed_as_bits(seed.into())?))
    }

    /// A PCG generator by its reference seeding, `new(seed, stream)`.
    ///
    /// # Errors
    /// If this is not a PCG generator, or either number does not fit its state.
    pub fn seed_pcg_stream(
        self,
        seed: impl Into<Seed>,
        stream: u128,
    ) -> Result<AnyGenerator, ParameterError> {
        let seed = self.seed_as_bits(seed.into())?;
        match self {
            Self::Pcg64Dxsm => Ok(generators::Pcg64Dxsm::new(seed, stream).into()),
            Self::Pcg64 => Ok(generators::Pcg64::new(seed, stream).into()),
            Self::Pcg32 => {
                ParameterError::check_at_most("the PCG stream", stream, u64::MAX.into())?;
                Ok(generators::Pcg32::new(seed as u64, stream as u64).into())
            }
            _ => Err(ParameterError::NotPcg(self.name())),
        }
    }

    fn seed_as_bits(self, seed: Seed) -> Result<u128, ParameterError> {
        let seeds = self.info().seeds;
        seeds
            .contains(seed)
            .then_some(seed.bits)
            .ok_or(ParameterError::Seed(seed, seeds.describe()))
    }

    pub(crate) fn is_pcg(self) -> bool {
        matches!(self, Self::Pcg64Dxsm | Self::Pcg64 | Self::Pcg32)
    }

    pub(crate) fn substream_rule(self) -> SubstreamRule {
        self.info().substreams
    }
}

/// R's generators in the order of their codes, with the numbers that follow the code in a state.
const R_KINDS: [(&str, Option<usize>); 8] = [
    ("R's Wichmann-Hill", Some(3)),
    ("R's Marsaglia-Multicarry", Some(2)),
    ("R's Super-Duper", Some(2)),
    ("R's Mersenne-Twister", Some(625)),
    ("R's Knuth-TAOCP", Some(101)),
    ("R's user-supplied", None),
    ("R's Knuth-TAOCP-2002", Some(101)),
    (R_LECUYER, Some(6)),
];
const R_LECUYER: &str = "L'Ecuyer-CMRG (mrg32k3a)";

/// Drops the code that begins R's `.Random.seed`. Its last two digits name the generator, and the
/// others only the methods of `rnorm` and its kin.
fn without_r_kind(numbers: &[Seed]) -> Result<&[Seed], ParameterError> {
    let [code, words @ ..] = numbers else { return Ok(numbers) };
    let is_code = numbers.len() != 6 && code.bits < 1_000_000;
    match R_KINDS.get((code.bits % 100) as usize).filter(|_| is_code) {
        Some(&(R_LECUYER, _)) if words.len() == 6 => Ok(words),
        Some(&(R_LECUYER, _)) | None => Ok(numbers),
        // Otherwise it is more likely the first word of a state of the wrong length.
        Some(&(found, length))
            if (code.bits >= 100 && words.len() >= 6) || length == Some(words.len()) =>
        {
            Err(ParameterError::OtherGenerator { expected: R_LECUYER, found })
        }
        Some(_) => Ok(numbers),
    }
}

/// `pcg64dxsm`.
impl Default for Algorithm {
    fn default() -> Self {
        Self::Pcg64Dxsm
    }
}

/// The name, followed by the parameters of an [`Algorithm::Lcg`].
impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lcg(lcg) => write!(f, "{} {lcg}", self.name()),
            _ => f.pad(self.name()),
        }
    }
}

/// [`Algorithm::at_state`] for the numbers that a user gave. Those of `mrg32k3a` may be as in
/// R's `.Random.seed`: signed, and after the code of their kind.
pub fn at_shown_state(
    algorithm: Algorithm,
    numbers: &[Seed],
) -> Result<AnyGenerator, ParameterError> {
    let is_r = algorithm == Algorithm::Mrg32k3a;
    let numbers = if is_r { without_r_kind(numbers)? } else { numbers };
    let mut words = [0; 6];
    let Some(words) = words.get_mut(..numbers.len()) else {
        let expected = algorithm.seeded(0).state().len();
        return Err(ParameterError::StateWords { expected, found: numbers.len() });
    };
    for (word, number) in words.iter_mut().zip(numbers) {
        let signed = number.bits as i128;
        *word = match i32::try_from(signed) {
            _ if !number.negative => number.bits,
            Ok(signed) if is_r => signed.cast_unsigned().into(),
            _ => {
                return Err(ParameterError::Negative("the negative state word", signed as f64));
            }
        };
    }
    algorithm.at_state(words)
}

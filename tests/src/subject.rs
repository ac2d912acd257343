//! The generators under test.

use num_bigint::BigInt;
use parlcg::{Algorithm, AnyGenerator, Generator, Lcg, Seed};

use crate::reference::{self, two_to};

/// One generator, as parlcg makes it and as the reference does.
#[derive(Clone, Debug)]
pub struct Subject {
    /// parlcg's.
    pub rng: AnyGenerator,
    /// The reference's.
    pub reference: reference::Generator,
}

impl Subject {
    /// The generator of this name.
    pub fn named(name: &str, seed: impl Into<Seed> + Into<BigInt> + Copy) -> Self {
        let rng = Algorithm::from_name(name).unwrap().seed(seed).unwrap();
        Self { rng, reference: reference::Generator::named(name, seed) }
    }

    /// Any LCG whose modulus fits a `u128`.
    pub fn modular(a: u128, c: u128, m: u128, seed: u128) -> Self {
        let rng = Lcg::new(a, c, m).unwrap().seed(seed);
        Self { rng, reference: reference::Generator::custom(a, c, m.into(), seed) }
    }

    /// Any LCG modulo 2^`bits`.
    pub fn binary(a: u128, c: u128, bits: u32, seed: u128) -> Self {
        let rng = Lcg::with_power_of_two(a, c, bits).unwrap().seed(seed);
        Self { rng, reference: reference::Generator::custom(a, c, two_to(bits), seed) }
    }

    /// Knuth's MMIX.
    pub fn mmix(seed: u128) -> Self {
        Self::binary(6_364_136_223_846_793_005, 1_442_695_040_888_963_407, 64, seed)
    }

    /// Words of `width` bits that count up by 2^`shift`, and wrap to zero after `lead` steps. So
    /// they go from a distribution's upper tail into its lower one.
    pub fn crossing_zero(width: u32, shift: u32, lead: u128) -> Self {
        Self::binary(1, 1 << shift, width, (lead << shift).wrapping_neg())
    }

    /// Every named generator, and an LCG for each arithmetic and each way to make a word.
    pub fn all() -> Vec<Self> {
        const WIDE: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;
        let named = Algorithm::NAMED.iter().map(|algorithm| Self::named(algorithm.name(), 42));
        let custom = [
            Self::binary(25_173, 13_849, 16, 42),
            Self::binary(1_103_515_245, 12_345, 31, 42).with_native_bits(30, 16),
            Self::mmix(42),
            Self::binary(WIDE % (1 << 96), 11, 96, 42).with_native_bits(90, 40),
            Self::binary(WIDE, 1, 128, 42),
            Self::modular(9_301, 49_297, 233_280, 42),
            Self::modular(1_588_635_695, 7, (1 << 32) - 5, 42),
            Self::modular(3_141_592_621, 2_718_281_829, 10_000_000_000, 42),
            Self::modular(13_891_176_665_706_064_842, 0, (1 << 64) - 59, 42),
        ];
        named.chain(custom).collect()
    }

    /// One generator for each family of kernels.
    pub fn of_each_family() -> Vec<Self> {
        let named = ["pcg64dxsm", "java", "minstd", "mrg32k3a"].map(|name| Self::named(name, 7));
        named
            .into_iter()
            .chain([Self::modular(437_799_614_237_992_725, 0, (1 << 61) - 1, 7)])
            .collect()
    }

    /// The same LCG, with these bits of x as its native output.
    pub fn with_native_bits(self, high: u32, low: u32) -> Self {
        let lcg = self.rng.parameters().unwrap().with_native_bits(high, low).unwrap();
        let rng = Algorithm::Lcg(lcg).at_state(&self.rng.state()).unwrap();
        Self { rng, reference: self.reference.with_native_bits(high, low) }
    }

    /// The same generator in another state.
    pub fn at_state(self, words: &[u128]) -> Self {
        let rng = self.rng.algorithm().at_state(words).unwrap();
        Self { rng, reference: self.reference.at_state(words) }
    }

    /// The same generator, `steps` further on.
    pub fn jumped(mut self, steps: u128) -> Self {
        self.rng.jump_steps(steps);
        self.reference.jump(&steps.into());
        self
    }

    /// The name; or `A,C,M`, followed by `[HI:LO]` if not all of x is output.
    pub fn name(&self) -> String {
        let Algorithm::Lcg(lcg) = self.rng.algorithm() else {
            return self.rng.algorithm().name().into();
        };
        match lcg.native_bits() {
            (high, 0) if high + 1 == lcg.state_bits() => lcg.to_string(),
            (high, low) => format!("{lcg}[{high}:{low}]"),
        }
    }
}

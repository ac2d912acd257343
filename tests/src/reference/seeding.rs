//! Each generator's parameters and first state.

use num_bigint::BigInt;
use num_traits::{Euclid, Signed, Zero};

use super::recurrence::Recurrence;
use super::{Generator, low_bits, two_to};

const MMIX: u128 = 6_364_136_223_846_793_005;
const MMIX_INCREMENT: u128 = 1_442_695_040_888_963_407;
pub const M1: i64 = 4_294_967_087;
const M2: i64 = 4_294_944_443;

impl Generator {
    /// The generator of this name, seeded as its original is.
    pub fn named(name: &str, seed: impl Into<BigInt>) -> Self {
        let (seed, generator) = (seed.into(), Self::unseeded(name));
        let positive_or =
            |default: u64| if seed.is_positive() { seed.clone() } else { default.into() };
        let x = match name {
            "pcg64dxsm" | "pcg64" => {
                let (state, stream) = seed_sequence(low_bits(&seed, 128));
                return generator.at_state(&Self::pcg("pcg64", state, stream).state());
            }
            "pcg32" => return Self::pcg(name, low_bits(&seed, 64), MMIX_INCREMENT / 2),
            "mrg32k3a" => {
                let scramble = |v: &u128| Some((69_069 * v + 1) % (1 << 32));
                let words = std::iter::successors(Some(low_bits(&seed, 32)), scramble).skip(51);
                let state: Vec<_> = words.filter(|&word| word < M2 as u128).take(6).collect();
                return generator.at_state(&state);
            }
            "minstd" | "minstd0" => return generator.seeded_as_in_cpp(&seed),
            "rand48" => (seed << 16) + 0x330E,
            "java" => seed ^ BigInt::from(25_214_903_917u64),
            "mcnp" => positive_or(1),
            "mcnp48" => positive_or(5u64.pow(19)),
            "musl" => low_bits(&(seed - 1), 32).into(),
            _ => seed,
        };
        let x = x.rem_euclid(generator.modulus());
        generator.at_state(&[low_bits(&x, 128)])
    }

    /// Any scalar LCG.
    pub fn custom(a: u128, c: u128, m: BigInt, seed: u128) -> Self {
        Self::new("lcg", vec![Recurrence::scalar(a.into(), c.into(), m)])
            .seeded_as_in_cpp(&seed.into())
    }

    /// A PCG generator by its reference seeding.
    pub fn pcg(name: &str, seed: u128, stream: u128) -> Self {
        let generator = Self::unseeded(name);
        let (a, m) = (&generator.parts[0].matrix[0][0], generator.modulus());
        let c = (BigInt::from(stream) * 2 + 1) % m;
        let state = [((seed + &c) * a + &c) % m, c].map(|word| low_bits(&word, 128));
        generator.at_state(&state)
    }

    fn seeded_as_in_cpp(self, seed: &BigInt) -> Self {
        let x = seed % self.modulus();
        let stuck = x.is_zero() && self.parts[0].matrix[0][1].is_zero();
        self.at_state(&[if stuck { 1 } else { low_bits(&x, 128) }])
    }

    fn unseeded(name: &str) -> Self {
        let (a, c, m): (u128, u128, BigInt) = match name {
            "pcg64dxsm" => (0xDA94_2042_E4DD_58B5, 1, two_to(128)),
            "pcg64" => (0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645, 1, two_to(128)),
            "pcg32" | "musl" => (MMIX, 1, two_to(64)),
            "rand48" | "java" => (25_214_903_917, 11, two_to(48)),
            "minstd" => (48_271, 0, two_to(31) - 1),
            "minstd0" => (16_807, 0, two_to(31) - 1),
            "npb" => (5u128.pow(13), 0, two_to(46)),
            "mcnp" => (2_806_196_910_506_780_709, 1, two_to(63)),
            "mcnp48" => (5u128.pow(19), 0, two_to(48)),
            "openmc" => (MMIX, MMIX_INCREMENT, two_to(64)),
            "msvc" => (214_013, 2_531_011, two_to(32)),
            "mrg32k3a" => {
                let p = Recurrence::of_order_three([-810_728, 1_403_580, 0], M1);
                let q = Recurrence::of_order_three([-1_370_589, 0, 527_612], M2);
                return Self::new(name, vec![p, q]);
            }
            _ => panic!("the reference has no generator {name}"),
        };
        let generator = Self::new(name, vec![Recurrence::scalar(a.into(), c.into(), m)]);
        match name {
            "rand48" => generator.with_native_bits(47, 17),
            "java" => generator.with_native_bits(47, 16),
            "musl" => generator.with_native_bits(63, 33),
            "msvc" => generator.with_native_bits(30, 16),
            _ => generator,
        }
    }
}

/// The seed and stream that NumPy's `SeedSequence` gives a PCG generator.
fn seed_sequence(seed: u128) -> (u128, u128) {
    let fold = |v: u32| v ^ (v >> 16);
    let hasher = |mut key: u32, factor: u32| {
        move |v: u32| {
            let v = v ^ key;
            key = key.wrapping_mul(factor);
            fold(v.wrapping_mul(key))
        }
    };
    let (mut h, mut g) = (hasher(0x43B0_D7E5, 0x931E_8875), hasher(0x8B51_F9DD, 0x58F3_8DED));
    let mut pool: Vec<u32> = (0..4).map(|i| h((seed >> (32 * i)) as u32)).collect();
    for (i, j) in (0..16).map(|n| (n / 4, n % 4)).filter(|(i, j)| i != j) {
        let (p, q) = (pool[j].wrapping_mul(0xCA01_F9DD), h(pool[i]).wrapping_mul(0x4973_F715));
        pool[j] = fold(p.wrapping_sub(q));
    }
    let halves: Vec<u128> = (0..8).map(|n| g(pool[n % 4]).into()).collect();
    let w = |i: usize| halves[2 * i] + (halves[2 * i + 1] << 32);
    ((w(0) << 64) + w(1), (w(2) << 64) + w(3))
}

//! Each generator's outputs.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::recurrence::Recurrence;
use super::seeding::M1;
use super::{low_bits, two_to};

/// Any generator, at some point of its sequence.
#[derive(Clone, Debug)]
pub struct Generator {
    name: String,
    pub(super) parts: Vec<Recurrence>,
    native_bits: (u32, u32),
    /// The high half of a step, which NumPy keeps for the next `u32`.
    spare: Option<u32>,
    /// The steps that draws have taken.
    pub steps_taken: u64,
}

impl Generator {
    pub(super) fn new(name: &str, parts: Vec<Recurrence>) -> Self {
        Self { name: name.into(), parts, native_bits: (127, 0), spare: None, steps_taken: 0 }
    }

    /// Makes these bits of x the native output.
    pub fn with_native_bits(self, high: u32, low: u32) -> Self {
        Self { native_bits: (high, low), ..self }
    }

    /// Sets the state as the original stores it.
    pub fn at_state(mut self, words: &[u128]) -> Self {
        let words: Vec<BigInt> = words.iter().map(|&word| word.into()).collect();
        match &words[..] {
            [x] => self.parts[0].state[0] = x.clone(),
            [x, c] => (self.parts[0].state[0], self.parts[0].matrix[0][1]) = (x.clone(), c.clone()),
            _ => {
                (self.parts[0].state, self.parts[1].state) = (words[..3].into(), words[3..].into())
            }
        }
        self
    }

    /// The state as the original stores it.
    pub fn state(&self) -> Vec<u128> {
        let words = match &self.parts[..] {
            [p, q] => p.state.iter().chain(&q.state).collect(),
            parts if self.name.starts_with("pcg") => {
                vec![&parts[0].state[0], &parts[0].matrix[0][1]]
            }
            parts => vec![&parts[0].state[0]],
        };
        words.into_iter().map(|word| low_bits(word, 128)).collect()
    }

    /// Moves forward by a matrix power.
    pub fn jump(&mut self, steps: &BigInt) {
        self.parts.iter_mut().for_each(|part| part.jump(steps));
    }

    /// Takes one step and returns the new x.
    pub fn step(&mut self) -> BigInt {
        self.steps_taken += 1;
        self.parts.iter_mut().for_each(Recurrence::step);
        self.parts[0].state[0].clone()
    }

    /// The original's own output.
    pub fn native(&mut self) -> u128 {
        let before = low_bits(&self.parts[0].state[0], 128);
        let x = low_bits(&self.step(), 128);
        match &*self.name {
            "pcg64dxsm" => {
                let h = (before >> 64) as u64;
                let h = (h ^ (h >> 32)).wrapping_mul(0xDA94_2042_E4DD_58B5);
                (h ^ (h >> 48)).wrapping_mul(before as u64 | 1).into()
            }
            "pcg64" => ((x ^ (x >> 64)) as u64).rotate_right((x >> 122) as u32).into(),
            "pcg32" => {
                let bits = ((before ^ (before >> 18)) >> 27) as u32;
                bits.rotate_right((before >> 59) as u32).into()
            }
            "openmc" => {
                let w = (x ^ (x >> (5 + (x >> 59)))) * 12_605_985_483_714_917_081 % (1 << 64);
                w ^ (w >> 43)
            }
            "mrg32k3a" => {
                let z = (&self.parts[0].state[2] - &self.parts[1].state[2]).to_i64().unwrap();
                (if z > 0 { z } else { z + M1 }) as u128
            }
            _ => {
                let (high, low) = self.native_bits;
                low_bits(&x.into(), high + 1) >> low
            }
        }
    }

    /// The next `u32` of a stream.
    pub fn u32(&mut self) -> u32 {
        match &*self.name {
            "pcg64dxsm" | "pcg64" => self.spare.take().unwrap_or_else(|| {
                let whole = self.native();
                self.spare = Some((whole >> 32) as u32);
                whole as u32
            }),
            "pcg32" => self.native() as u32,
            "openmc" => (self.native() >> 32) as u32,
            "mrg32k3a" => ((self.native() << 32) / (M1 as u128 + 1)) as u32,
            _ => self.digits(32) as u32,
        }
    }

    /// The next `u64`.
    pub fn u64(&mut self) -> u64 {
        let m = self.modulus();
        let takes_two_u32 = m.magnitude().count_ones() == 1 && (33..=64).contains(&m.bits());
        match &*self.name {
            "pcg64dxsm" | "pcg64" | "openmc" => self.native() as u64,
            "pcg32" => u64::from(self.u32()) + (u64::from(self.u32()) << 32),
            "java" => (u64::from(self.u32()) << 32).wrapping_add(self.u32() as i32 as u64),
            name if name == "mrg32k3a" || takes_two_u32 => {
                (u64::from(self.u32()) << 32) + u64::from(self.u32())
            }
            _ => self.digits(64),
        }
    }

    /// The next `f32`.
    pub fn f32(&mut self) -> f32 {
        let top = match &*self.name {
            "minstd" | "minstd0" | "lcg" => self.share_of_modulus(24) as u32,
            _ => self.u32() >> 8,
        };
        top as f32 / (1 << 24) as f32
    }

    /// The next `f64`.
    pub fn f64(&mut self) -> f64 {
        let top = match &*self.name {
            "rand48" | "npb" | "minstd" | "minstd0" | "lcg" if *self.modulus() <= two_to(53) => {
                return self.step().to_f64().unwrap() / self.modulus().to_f64().unwrap();
            }
            "mrg32k3a" => return self.native() as f64 * 2.328_306_549_295_728e-10,
            "openmc" => return self.native() as f64 / (1u128 << 64) as f64,
            "java" => (u64::from(self.u32() >> 6) << 27) + u64::from(self.u32() >> 5),
            "mcnp" | "mcnp48" => self.share_of_modulus(53).max(1),
            "lcg" => self.share_of_modulus(53),
            _ => self.u64() >> 11,
        };
        top as f64 / (1u64 << 53) as f64
    }

    /// The next integer of `width` bits from `low` up to but not including `high`.
    pub fn between(&mut self, low: i128, high: i128, width: u32) -> u128 {
        let word = (0..width / 32).fold(BigInt::ZERO, |word, _| (word << 64) + self.u64());
        low_bits(&(low + ((word * (high - low)) >> (2 * width))), width)
    }

    pub(super) fn modulus(&self) -> &BigInt {
        &self.parts[0].modulus
    }

    /// floor(2^`bits` · x/m).
    fn share_of_modulus(&mut self, bits: u32) -> u64 {
        ((self.step() << bits) / self.modulus()).to_u64().unwrap()
    }

    /// floor(2^`bits` · (x₁/m + x₂/m² + …)), over the fewest n steps with mⁿ ≥ 2^`bits`.
    fn digits(&mut self, bits: u32) -> u64 {
        let (mut numerator, mut denominator) = (BigInt::ZERO, BigInt::from(1));
        while denominator < two_to(bits) {
            numerator = self.step() + numerator * self.modulus();
            denominator *= self.modulus();
        }
        ((numerator << bits) / denominator).to_u64().unwrap()
    }
}

//! Seeded inputs for the property tests, from a generator that is not ours.

use parlcg_tests::Subject;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub struct Chance(pub rand_pcg::Pcg64);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(rand_pcg::Pcg64::seed_from_u64(seed))
    }

    /// A number of up to `bits` bits, with every length equally likely.
    pub fn of_any_size(&mut self, bits: u32) -> u128 {
        self.0.random::<u128>() >> (128 - self.0.random_range(1..=bits))
    }

    /// A number up to `largest`, and often one at either end.
    pub fn up_to(&mut self, largest: u128) -> u128 {
        let ends = [0, 1.min(largest), largest.saturating_sub(1), largest];
        if self.0.random_ratio(1, 5) {
            *ends.choose(&mut self.0).unwrap()
        } else {
            self.0.random_range(0..=largest)
        }
    }

    /// An LCG modulo 2^`bits`, good or bad.
    pub fn binary(&mut self, bits: u32) -> Subject {
        let [a, c, seed] = [(); 3].map(|()| self.up_to(u128::MAX >> (128 - bits)));
        Subject::binary(a, c, bits, seed)
    }

    /// An LCG modulo `m`, good or bad.
    pub fn modular(&mut self, m: u128) -> Subject {
        let [a, c, seed] = [(); 3].map(|()| self.up_to(m - 1));
        Subject::modular(a, c, m, seed)
    }

    /// An LCG for every power of two, for the moduli next to them, and for others between.
    pub fn lcgs(&mut self) -> Vec<Subject> {
        let mut subjects: Vec<_> = (1..=128).map(|bits| self.binary(bits)).collect();
        for bits in 2..=64 {
            let (low, high) = ((1 << (bits - 1)) + 1, (1 << bits) - 1);
            let moduli = [low, self.0.random_range(low..=high), high];
            subjects.extend(moduli.map(|m| self.modular(m)));
        }
        subjects
    }

    /// The usual generators, and then [`Chance::lcgs`].
    pub fn subjects(&mut self) -> Vec<Subject> {
        [Subject::all(), self.lcgs()].concat()
    }
}

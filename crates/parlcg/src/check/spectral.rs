//! The spectral test (Knuth, *The Art of Computer Programming*, volume 2, section 3.3.4).

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::basis::{self, Basis};
use super::count::{Count, float};
use super::orbit::{self, Distance};
use crate::AnyGenerator;

/// Each dimension t with Hermite's constant to the power t, which bounds ν^2t / m².
const DIMENSIONS: [(u32, f64); 7] =
    [(2, 4.0 / 3.0), (3, 2.0), (4, 4.0), (5, 8.0), (6, 64.0 / 3.0), (7, 64.0), (8, 256.0)];

/// The lattice that holds the tuples of a scalar LCG's states, read at some distance.
#[derive(Clone, Debug)]
pub struct Lattice {
    multiplier: BigUint,
    modulus: BigUint,
    /// Whether the modulus is a power of two and there is no increment.
    binary_multiplicative: bool,
}

impl Lattice {
    /// The lattice of every `distance`-th state, unless `rng` is not a scalar LCG.
    pub fn of(rng: &AnyGenerator, distance: Distance) -> Option<Self> {
        let lcg = rng.parameters()?;
        let modulus = orbit::occupied_modulus(rng, &lcg, distance);
        let (multiplier, modulus) = if modulus.is_one() {
            // A constant sequence is what the multiplier 0 gives.
            (BigUint::zero(), orbit::modulus(&lcg))
        } else {
            (BigUint::from(lcg.multiplier()).modpow(&distance.steps(), &modulus), modulus)
        };
        let binary_multiplicative = lcg.modulus_is_power_of_two() && lcg.increment() == 0;
        Some(Self { multiplier, modulus, binary_multiplicative })
    }

    /// A basis of the integer vectors h with h·(1, a, a², …) ≡ 0. Each is the normal of parallel
    /// planes, 1/|h| apart, that hold every tuple.
    pub fn normals(&self, dimension: u32) -> Basis {
        let row = |place: u32| {
            let mut row = vec![BigInt::zero(); dimension as usize];
            row[0] = -BigInt::from(self.multiplier.modpow(&place.into(), &self.modulus));
            row[place as usize] = if place == 0 { self.modulus.clone().into() } else { 1.into() };
            row
        };
        Basis::reduced((0..dimension).map(row).collect())
    }

    pub fn test(mut self) -> Spectral {
        // With a ≡ 3 (mod 4) the states fill at most half of their lattice, and the literature
        // tests the half: m/4 for RANDU, just as for a ≡ 5 (mod 8).
        if self.binary_multiplicative && &self.multiplier % 4u32 == 3u32.into() {
            self.modulus /= 2u32;
            self.multiplier %= &self.modulus;
        }
        let figure = |(dimension, hermite): (u32, f64)| {
            let nu_squared = basis::norm(&self.normals(dimension).shortest());
            let best = (hermite.sqrt() * float(&self.modulus)).powf(f64::from(dimension).recip());
            let score = float(&nu_squared).sqrt() / best;
            Figure { dimension, nu_squared: Count(nu_squared), score }
        };
        Spectral {
            figures: DIMENSIONS.into_iter().map(figure).collect(),
            multiplier: self.multiplier.to_u128().expect("a residue"),
            modulus: Count(self.modulus),
        }
    }
}

/// The spectral test of one lattice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spectral {
    /// The multiplier from one tested state to the next.
    pub multiplier: u128,
    /// The modulus of the lattice that those states occupy, which divides the generator's.
    pub modulus: Count,
    /// The results in dimensions 2 to 8.
    pub figures: Vec<Figure>,
}

/// The spectral test in one dimension.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// How many successive values make a point.
    pub dimension: u32,
    /// ν², exactly. All points lie on parallel planes that are 1/ν apart.
    pub nu_squared: Count,
    /// ν as a share of the greatest that this modulus could allow: from 0 to 1, higher is better.
    pub score: f64,
}

impl Spectral {
    /// The figure with the lowest score.
    pub(super) fn worst(&self) -> &Figure {
        self.figures.iter().min_by(|a, b| a.score.total_cmp(&b.score)).expect("seven figures")
    }

    /// The points of an ideal lattice that is as coarse as this one is at its worst.
    pub(super) fn useful_points(&self) -> f64 {
        let points = |it: &Figure| it.nu_squared.to_f64().sqrt().powi(it.dimension as i32);
        self.figures.iter().map(points).fold(f64::INFINITY, f64::min)
    }
}

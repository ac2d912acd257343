//! The samplers that reject, in the terms of the back ends that make many of their values at once.

/// The most numbers that a method has.
pub const NUMBERS: usize = 4;

/// A method and its numbers. It gives an `f64`, which [`Sampler::finish`](super::Sampler::finish)
/// turns into the value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the algorithm explains the numbers")]
pub struct Recipe {
    pub algorithm: Algorithm,
    pub numbers: [f64; NUMBERS],
}

impl Recipe {
    /// Whether a short first attempt fails for more than about one value in 500.
    pub fn often_fails(&self) -> bool {
        let ([first, second, ..], of_gamma) = (self.numbers, |shape| shape != 1.0 && shape < 16.0);
        match self.algorithm {
            Algorithm::Gamma | Algorithm::StudentT => of_gamma(first),
            Algorithm::BetaByGammas => of_gamma(first) || of_gamma(second),
            Algorithm::CentralCut => first > -3.0,
            other => !other.searches(),
        }
    }
}

/// The methods, each with its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Algorithm {
    /// The shape and the scale.
    Gamma,
    /// Both shapes.
    BetaByGammas,
    /// Both shapes.
    BetaByPowers,
    /// Half the degrees of freedom.
    StudentT,
    /// The fields of a `Cut`.
    FlatCut,
    /// The same.
    CentralCut,
    /// The same.
    TailCut,
    /// The mean.
    PoissonBySearch,
    /// The mean.
    PoissonByHat,
    /// The trials, and the chance of the rarer outcome.
    BinomialBySearch,
    /// The same.
    BinomialByHat,
}

impl Algorithm {
    /// Every one.
    pub const ALL: [Self; 11] = [
        Self::Gamma,
        Self::BetaByGammas,
        Self::BetaByPowers,
        Self::StudentT,
        Self::FlatCut,
        Self::CentralCut,
        Self::TailCut,
        Self::PoissonBySearch,
        Self::PoissonByHat,
        Self::BinomialBySearch,
        Self::BinomialByHat,
    ];

    /// How many of a recipe's numbers it reads.
    pub fn numbers(self) -> usize {
        match self {
            Self::StudentT | Self::PoissonBySearch | Self::PoissonByHat => 1,
            Self::FlatCut | Self::CentralCut | Self::TailCut => NUMBERS,
            _ => 2,
        }
    }

    /// Whether it searches for a count, and so hardly ever needs a second attempt.
    pub fn searches(self) -> bool {
        matches!(self, Self::PoissonBySearch | Self::BinomialBySearch)
    }

    #[inline(always)]
    pub(super) fn with(self, first: f64, second: f64) -> Option<Recipe> {
        Some(Recipe { algorithm: self, numbers: [first, second, 0.0, 0.0] })
    }
}

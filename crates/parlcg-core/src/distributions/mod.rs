//! Distributions. Each is a file here and a row in `table.rs`.
//!
//! A value takes a fixed share of the sequence, so any range of values is a slice of a longer one.

mod attempts;
mod bernoulli;
mod beta;
mod binomial;
mod categorical;
mod chi_squared;
mod count;
mod deferral;
mod exponential;
mod gamma;
mod geometric;
mod hat;
mod limits;
mod lognormal;
mod native;
mod network;
mod normal;
mod permutation;
mod poisson;
#[cfg(feature = "rand")]
mod rand;
mod recipe;
mod sampler;
mod signature;
mod standard;
mod standard_gamma;
mod student_t;
mod table;
mod tabled;
mod truncated_normal;
mod uniform;
mod weibull;

pub use categorical::{
    Search, accumulate, choose, choose_in_place, greatest_weight, table_entry, table_len,
    write_table,
};
pub use native::Native;
pub use network::Network;
pub use sampler::{Context, Plain, Profile, Sampler};
pub use signature::{ArgumentError, Domain, FromArguments, Method, Number, Signature};
pub use table::{AnySampler, Distribution, Parametric, Row, SamplerOf, types};

/// The parts of the samplers that reject, for the back ends that make many values at once.
pub mod rejection {
    pub use super::attempts::{Attempt, Attempts, Effort, LONGEST_WAIT};
    pub use super::beta::{Powers, share};
    pub use super::binomial::BinomialCounts;
    pub use super::count::{Counts, Remainder, SEARCH_END, search};
    pub use super::deferral::sample_or_defer;
    pub use super::hat::Hatted;
    pub use super::poisson::PoissonCounts;
    pub use super::recipe::{Algorithm, NUMBERS, Recipe};
    pub use super::standard_gamma::{Damped, Damping, StandardGamma};
    pub use super::student_t::t_ratio;
    pub use super::tabled::Tabled;
    pub use super::truncated_normal::{Cut, KnownCut};
}

pub mod constants {
    pub use super::attempts::MOST_ATTEMPTS;
    pub use super::count::{SEARCH_END, SEARCHED_BELOW};
    pub use super::geometric::LEAST_PROBABILITY;
    pub use super::hat::GREATEST_MEAN;
    pub use super::limits::{GREATEST, LEAST};
}

//! The definition of every value that `parlcg` produces.
//!
//! This crate has no `std`, no allocation and no `unsafe`, so a GPU kernel runs the same code as
//! the CPU and gets the same bits. Depend on it from a kernel; on the host, `parlcg` re-exports it.
//!
//! ```
//! use parlcg_core::prelude::*;
//! use parlcg_core::{Key, Normal, Sum};
//!
//! let speeds = Key::new(42).child("speeds");
//! let mut energy = Sum::new();
//! for id in 0..100 {
//!     let speed: f64 = speeds.item(id).draw(&Normal::standard());
//!     energy += 0.5 * speed * speed;
//! }
//! assert!((30.0..70.0).contains(&energy.value()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(target_arch = "nvptx64", feature(core_float_math))]

#[cfg(feature = "serde")]
extern crate alloc;

mod algorithm;
mod any_generator;
mod arithmetic;
mod choice;
#[cfg(feature = "serde")]
mod decimal;
mod distributions;
mod engine;
mod error;
mod family;
mod generator;
mod generators;
mod key;
mod lcg;
pub mod math;
mod moves;
mod numpy;
mod reduce;
#[cfg(feature = "serde")]
mod saved;
mod seed;
mod snapshot;
mod split_mix;
mod state;
mod substream;
mod substream_table;
mod unit;
mod value;
mod words;

pub use algorithm::Algorithm;
pub use any_generator::AnyGenerator;
pub use distributions::Distribution;
pub use distributions::types::*;
pub use error::ParameterError;
pub use generator::{Draw, Generator};
pub use generators::{
    Java, Mcnp, Mcnp48, Minstd, Minstd0, Mrg32k3a, Msvc, Musl, Npb, OpenMc, Pcg32, Pcg64,
    Pcg64Dxsm, Rand48,
};
pub use key::{Key, KeyPath};
pub use lcg::Lcg;
pub use rand_core;
#[cfg(target_has_atomic = "64")]
pub use reduce::tally::{SharedTally, TallyError};
pub use reduce::{Checksum, IntegerSum, Merge, Sum, SumError};
pub use seed::Seed;
pub use state::State;
pub use substream::{Substream, Substreams};
pub use substream_table::SubstreamTable;
pub use value::{Float, Integer, Value, ValueType};

/// The traits whose methods seed, move and draw from a generator.
pub mod prelude {
    pub use rand_core::{Rng, SeedableRng};

    pub use crate::{Draw, Generator};
}

/// What parlcg's own back ends build on. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::algorithm::at_shown_state;
    pub use crate::any_generator::{engine_of, period_bound};
    pub use crate::arithmetic::{Affine, Ladder, Recurrence, Word};
    pub use crate::choice::Choice;
    pub use crate::distributions::{
        AnySampler, ArgumentError, Context, Domain, FromArguments, Method, Native, Network, Number,
        Parametric, Plain, Profile, Row, Sampler, SamplerOf, Search, Signature, accumulate, choose,
        choose_in_place, greatest_weight, rejection, table_entry, table_len,
        types as distributions, write_table,
    };
    pub use crate::engine::{AnyEngine, Engine};
    pub use crate::family::{
        Binary64, Binary128, Binary128Rule, Family, JumpOf, Modular32, Modular64, Mrg, Output,
        STEP_JUMPS, StateOf, StepJumps,
    };
    pub use crate::generator::Running;
    pub use crate::generators::{item_from_parts, item_to_parts};
    pub use crate::key::{
        ITEM_JUMPS, ItemJumps, ItemZero, LOW_BITS, LOW_JUMPS, OWN_JUMPS, item_words, key_at_words,
        key_from_bytes, key_from_words, key_to_bytes, key_to_words, path_words,
    };
    pub use crate::math::direction::direction;
    pub use crate::math::elementary::{Elementary, are_everyday};
    pub use crate::math::polynomial::polynomial;
    pub use crate::moves::Move;
    pub use crate::reduce::expansion::Expansions;
    pub use crate::reduce::moments::{BINS, Extremes, Frame, Moments};
    pub use crate::reduce::window::{Subtotal, Window};
    pub use crate::reduce::{digits, is_checksum_of_a_value_at, merged};
    pub use crate::seed::seed_bits;
    pub use crate::unit::Unit;
    pub use crate::value::{Real, Repr};
    pub use crate::words::{Cursor, Hop, Walk, Words};

    /// What `cargo xtask headers` copies into the C++ headers.
    pub mod constants {
        pub use crate::distributions::constants::*;
        pub use crate::key::QUARTER_INVERSE;
        pub use crate::math::ln::{EXPONENTIAL_REACH, exponential_quantile};
        pub use crate::math::quadrant::{HALF_PI_WORD, NEAR_ANGLES};
        pub use crate::math::stirling::STIRLING_SERIES;
        pub use crate::math::tables::*;
        pub use crate::reduce::{DIGITS, TERM_LIMIT};
        pub use crate::split_mix::{GOLDEN, mix};
    }

    /// The normal's quantile.
    pub mod normal {
        pub use crate::math::normal::*;
    }

    /// The inside of a tally.
    #[cfg(target_has_atomic = "64")]
    pub mod tally {
        pub use crate::reduce::cell::{BOUNDS, Cell, Scale, TERM_BITS};
        pub use crate::reduce::tally::inside::*;
        pub use crate::reduce::tally::{Count, TALLY_HEADER, add_units};
    }

    /// NumPy's own methods.
    pub mod numpy {
        pub use crate::numpy::*;
    }
}

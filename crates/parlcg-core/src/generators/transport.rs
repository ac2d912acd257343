//! The generators of transport codes and of the NAS benchmarks.

use super::c_library::{MMIX_INCREMENT, MMIX_MULTIPLIER};
use super::{Info, Preset, SubstreamRule, aligned};
use crate::family::{Binary64, Binary64Rule, Definition};
use crate::seed::Seeds;
use crate::unit::Unit;
use crate::{Lcg, ValueType};

/// The steps that MCNP and OpenMC give each particle.
const PARTICLE_STEPS: u128 = 152_917;

const fn mcnp(lcg: Lcg) -> Definition<Binary64> {
    Definition { f64_unit: Unit::Positive, ..Binary64::define(lcg) }
}

/// MCNP takes a seed of zero or less to mean its default.
fn mcnp_seed(seed: u128, info: Info) -> u64 {
    aligned(if seed as i128 > 0 { seed } else { info.default_seed }, info.seed_bits)
}

/// `randlc` of the NAS Parallel Benchmarks. The seed is x(0); an odd one gives the period 2^44.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Npb {
    pub(crate) state: u64,
}

impl Preset for Npb {
    type Family = Binary64;
    type Native = u64;
    const INFO: Info = Info {
        name: "npb",
        original: "NAS Parallel Benchmarks randlc",
        default_seed: 271_828_183,
        seeds: Seeds::Unsigned64,
        seed_bits: 46,
        substreams: SubstreamRule::None,
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Binary64> {
        const { Binary64::define(Lcg::binary(5u128.pow(13), 0, 46)) }
    }

    fn state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: aligned(seed, 46) }
    }
}

/// MCNP's generator 3, of period 2^63. An `f64` is MCNP6's `rang`, and substream k is particle k.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Mcnp {
    pub(crate) state: u64,
}

impl Preset for Mcnp {
    type Family = Binary64;
    type Native = u64;
    const INFO: Info = Info {
        name: "mcnp",
        original: "MCNP generator 3",
        default_seed: 1,
        seeds: Seeds::Signed64,
        seed_bits: 63,
        substreams: SubstreamRule::Blocks(PARTICLE_STEPS),
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Binary64> {
        const { mcnp(Lcg::binary(2_806_196_910_506_780_709, 1, 63)) }
    }

    fn state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: mcnp_seed(seed, Self::INFO) }
    }
}

/// MCNP's generator 1, of period 2^46 for an odd seed. Otherwise it is like [`Mcnp`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Mcnp48 {
    pub(crate) state: u64,
}

impl Preset for Mcnp48 {
    type Family = Binary64;
    type Native = u64;
    const INFO: Info = Info {
        name: "mcnp48",
        original: "MCNP generator 1",
        default_seed: 5u128.pow(19),
        seeds: Seeds::Signed64,
        seed_bits: 48,
        substreams: SubstreamRule::Blocks(PARTICLE_STEPS),
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Binary64> {
        const { mcnp(Lcg::binary(5u128.pow(19), 0, 48)) }
    }

    fn state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: mcnp_seed(seed, Self::INFO) }
    }
}

/// OpenMC's generator since 0.12.2, of period 2^64. The seed is x(0), and substream k is particle k.
///
/// An `f64` is OpenMC's `prn`, which rounds to nearest and so **can be 1**.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct OpenMc {
    pub(crate) state: u64,
}

impl Preset for OpenMc {
    type Family = Binary64;
    type Native = u64;
    const INFO: Info = Info {
        name: "openmc",
        original: "OpenMC prn",
        default_seed: 1,
        seeds: Seeds::Signed64,
        seed_bits: 64,
        substreams: SubstreamRule::Blocks(PARTICLE_STEPS),
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Binary64> {
        const {
            let lcg = Lcg::binary(MMIX_MULTIPLIER, MMIX_INCREMENT, 64);
            let family = Binary64::define(lcg).family;
            Definition {
                f64_unit: Unit::Rounded,
                ..Definition::reading_all(family, ValueType::U64, Binary64Rule::RxsMXs)
            }
        }
    }

    fn state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: seed as u64 }
    }
}

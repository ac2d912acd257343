//! The generators of C libraries.

use super::{Info, Preset, SubstreamRule, aligned};
use crate::Lcg;
use crate::family::{Binary64, Definition};
use crate::seed::Seeds;

/// The recurrence of `drand48`, which Java shares.
pub(super) const RAND48: Lcg = Lcg::binary(0x5_DEEC_E66D, 11, 48);
/// Knuth's multiplier for 2^64, which PCG and OpenMC share.
pub(super) const MMIX_MULTIPLIER: u128 = 6_364_136_223_846_793_005;
/// The increment that goes with it.
pub(super) const MMIX_INCREMENT: u128 = 1_442_695_040_888_963_407;

/// POSIX's `drand48` family, seeded as by `srand48`. Its period is 2^48.
///
/// The native output is `lrand48`, an `i32` is `mrand48` and an `f64` is `drand48`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Rand48 {
    pub(crate) state: u64,
}

impl Preset for Rand48 {
    type Family = Binary64;
    type Native = u32;
    const INFO: Info = Info {
        name: "rand48",
        original: "POSIX srand48, lrand48, drand48",
        default_seed: 0,
        seeds: Seeds::Signed64,
        seed_bits: 32,
        substreams: SubstreamRule::None,
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Binary64> {
        const { Binary64::define(RAND48.showing(47, 17)) }
    }

    fn state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: aligned(seed << 16 | 0x330E, 48) }
    }
}

/// musl's `rand`, seeded as by `srand`. Its period is 2^64.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Musl {
    pub(crate) state: u64,
}

impl Preset for Musl {
    type Family = Binary64;
    type Native = u32;
    const INFO: Info = Info {
        name: "musl",
        original: "musl srand, rand",
        default_seed: 1,
        seeds: Seeds::Unsigned64,
        seed_bits: 32,
        substreams: SubstreamRule::None,
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Binary64> {
        const { Binary64::define(Lcg::binary(MMIX_MULTIPLIER, 1, 64).showing(63, 33)) }
    }

    fn state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: (seed as u32).wrapping_sub(1).into() }
    }
}

/// The `rand` of Microsoft's C runtime, by its published recurrence. Its period is 2^32.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Msvc {
    pub(crate) state: u64,
}

impl Preset for Msvc {
    type Family = Binary64;
    type Native = u32;
    const INFO: Info = Info {
        name: "msvc",
        original: "Microsoft C srand, rand",
        default_seed: 1,
        seeds: Seeds::Unsigned64,
        seed_bits: 32,
        substreams: SubstreamRule::None,
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Binary64> {
        const {
            let lcg = Binary64::define(Lcg::binary(214_013, 2_531_011, 32).showing(30, 16));
            // One step has too few bits for an `f64`.
            Definition { f64: lcg.u64, ..lcg }
        }
    }

    fn state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: aligned(seed, 32) }
    }
}

//! Park and Miller's "minimal standard" generators, modulo 2^31 - 1.

use super::{Info, Preset, SubstreamRule};
use crate::Lcg;
use crate::family::{Definition, Modular32};
use crate::seed::Seeds;

const MINSTD: Lcg = Lcg::unchecked(48_271, 0, (1 << 31) - 2);
const MINSTD0: Lcg = Lcg::unchecked(16_807, 0, (1 << 31) - 2);

fn aligned_first_state(lcg: &Lcg, seed: u128) -> u32 {
    (lcg.first_state(seed) as u32) << (32 - lcg.state_bits())
}

/// C++'s `minstd_rand`, with multiplier 48271. Its period is only 2^31 - 2.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Minstd {
    pub(crate) state: u32,
}

impl Preset for Minstd {
    type Family = Modular32;
    type Native = u32;
    const INFO: Info = Info {
        name: "minstd",
        original: "C++ minstd_rand",
        default_seed: 1,
        seeds: Seeds::Unsigned64,
        seed_bits: 31,
        substreams: SubstreamRule::None,
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Modular32> {
        const { Modular32::define(MINSTD) }
    }

    fn state_mut(&mut self) -> &mut u32 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: aligned_first_state(&MINSTD, seed) }
    }
}

/// C++'s `minstd_rand0`, with multiplier 16807. Its period is only 2^31 - 2.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Minstd0 {
    pub(crate) state: u32,
}

impl Preset for Minstd0 {
    type Family = Modular32;
    type Native = u32;
    const INFO: Info = Info {
        name: "minstd0",
        original: "C++ minstd_rand0",
        default_seed: 1,
        seeds: Seeds::Unsigned64,
        seed_bits: 31,
        substreams: SubstreamRule::None,
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Modular32> {
        const { Modular32::define(MINSTD0) }
    }

    fn state_mut(&mut self) -> &mut u32 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: aligned_first_state(&MINSTD0, seed) }
    }
}

//! R's "L'Ecuyer-CMRG".

use super::{Info, Preset, SubstreamRule};
use crate::ValueType;
use crate::family::{Definition, Mrg, MrgRule, MrgState, Reading};
use crate::seed::Seeds;
use crate::unit::Unit;

/// L'Ecuyer's MRG32k3a, seeded as by R's `set.seed`. Its period is about 2^191.
///
/// An `f64` is R's `runif`, and its substreams are those of `nextRNGStream`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Mrg32k3a {
    pub(crate) state: MrgState,
}

impl Preset for Mrg32k3a {
    type Family = Mrg;
    type Native = u32;
    const INFO: Info = Info {
        name: "mrg32k3a",
        original: "R L'Ecuyer-CMRG set.seed, runif",
        default_seed: 0,
        seeds: Seeds::Signed64,
        seed_bits: 32,
        substreams: SubstreamRule::Blocks(1 << 127),
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Mrg> {
        const {
            Definition {
                // Outputs are read from the oldest of three terms.
                lead: 3,
                native: Reading::new(MrgRule::Native, 1),
                u64: Reading::new(MrgRule::ScaledTwice, 2),
                f64: Reading::new(MrgRule::Runif, 1),
                f64_unit: Unit::Given,
                ..Definition::reading_all(Mrg, ValueType::U32, MrgRule::Scaled)
            }
        }
    }

    fn state_mut(&mut self) -> &mut MrgState {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        let mut scrambled = seed as u32;
        let mut scramble = || {
            scrambled = scrambled.wrapping_mul(69_069).wrapping_add(1);
            scrambled
        };
        for _ in 0..50 {
            scramble();
        }
        let mut word = || loop {
            let word = scramble();
            if word < Mrg::SMALLER_MODULUS {
                return word;
            }
        };
        Self { state: [[word(), word(), word()], [word(), word(), word()]] }
    }
}

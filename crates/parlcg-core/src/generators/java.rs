//! `java.util.Random`.

use super::c_library::RAND48;
use super::{Info, Preset, SubstreamRule, aligned};
use crate::ValueType;
use crate::family::{Binary64, Binary64Rule, Definition, Reading};
use crate::seed::Seeds;

/// `java.util.Random`, seeded as by its constructor. Its period is 2^48.
///
/// The native output is `nextInt`, an `i64` is `nextLong`, and the floats are `nextFloat` and
/// `nextDouble`. `nextInt(bound)` and `nextGaussian` reject draws, so nothing here matches them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Java {
    pub(crate) state: u64,
}

impl Preset for Java {
    type Family = Binary64;
    type Native = i32;
    const INFO: Info = Info {
        name: "java",
        original: "java.util.Random",
        default_seed: 0,
        seeds: Seeds::Signed64,
        seed_bits: 48,
        substreams: SubstreamRule::None,
    };

    #[inline(always)]
    fn definition(&self) -> Definition<Binary64> {
        const {
            Definition {
                native_type: ValueType::I32,
                u64: Reading::new(Binary64Rule::JavaLong, 2),
                f64: Reading::new(Binary64Rule::JavaDouble, 2),
                ..Binary64::define(RAND48.showing(47, 16))
            }
        }
    }

    fn state_mut(&mut self) -> &mut u64 {
        &mut self.state
    }

    fn seeded(seed: u128) -> Self {
        Self { state: aligned(seed ^ RAND48.multiplier(), 48) }
    }
}

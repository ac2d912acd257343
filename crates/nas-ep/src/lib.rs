//! The work of the NAS EP benchmark, which the CPU and the GPU kernel share.
#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(abi_ptx, core_float_math, stdarch_nvptx))]

#[cfg(target_arch = "nvptx64")]
#[allow(unsafe_code)]
mod cuda;

use core::ops::Range;

use parlcg_core::prelude::*;
use parlcg_core::{Merge, Npb, Standard, Sum};

const SEED: u64 = 271_828_183;

/// The totals of some Gaussian pairs.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Tally {
    /// Of X and of Y.
    pub sums: [Sum; 2],
    /// The pairs for each whole part of max(|X|, |Y|).
    pub counts: [u64; 10],
}

impl Tally {
    /// Adds the pairs with these numbers. Stable `core` has no square root, so the caller brings it.
    #[inline]
    pub fn add_pairs(&mut self, pairs: Range<u64>, sqrt: impl Fn(f64) -> f64) {
        let mut rng = Npb::seed_from_u64(SEED);
        rng.jump_steps(2 * u128::from(pairs.start));
        let mut coordinate = || 2.0 * rng.draw(&Standard::<f64>::new()) - 1.0;
        for _ in pairs {
            let (x, y) = (coordinate(), coordinate());
            let t = x * x + y * y;
            if t <= 1.0 {
                // A platform's own logarithm would differ between CPU and GPU in the last bit.
                let factor = sqrt(-2.0 * libm::log(t) / t);
                let (x, y) = (x * factor, y * factor);
                self.sums[0] += x;
                self.sums[1] += y;
                self.counts[x.abs().max(y.abs()) as usize] += 1;
            }
        }
    }
}

impl Merge for Tally {
    #[inline]
    fn merge(&mut self, other: &Self) {
        self.sums.merge(&other.sums);
        self.counts.merge(&other.counts);
    }
}

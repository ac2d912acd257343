//! An argument that is one number, or has an element for each position.

use parlcg_core::internal::{Real, Repr};

/// Elements in a row, of 64 bits or `f32`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Column {
    /// Their address, or 0 if there is only the number.
    pub address: u64,
    /// The bits of an `f64`, or a whole number.
    pub number: u64,
    /// Whether the elements are `f32`.
    pub is_f32: bool,
}

impl Column {
    /// The same from `position` on.
    #[inline(always)]
    pub fn from(self, position: u64) -> Self {
        let size = if self.is_f32 { 4 } else { 8 };
        Self { address: if self.address == 0 { 0 } else { self.address + size * position }, ..self }
    }

    /// The bits at `position`. `load` reads them, if there is an array.
    #[inline(always)]
    pub fn bits(&self, position: u64, load: impl Fn(&Self, u64) -> u64) -> u64 {
        if self.address == 0 { self.number } else { load(self, position) }
    }

    /// The real number that such `bits` stand for.
    #[inline(always)]
    pub fn real<F: Real>(&self, bits: u64) -> F {
        match self.is_f32 {
            true => F::from_f64(f32::from_bits(bits as u32).to_f64()),
            false => F::from_f64(f64::from_bits(bits)),
        }
    }
}

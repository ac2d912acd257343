//! The form of the ziggurats' tables.

/// Layers of equal area that cover a density. Layer 0 is the base, with the tail; 1 is the top.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Ziggurat {
    /// A magnitude below this lies under the density at any height in the layer.
    pub(super) thresholds: [u64; 256],
    /// What a magnitude of 1 stands for.
    pub(super) widths: [f64; 256],
    /// The density at the layer's outer edge.
    pub(super) heights: [f64; 256],
}

/// The layers of both distributions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Ziggurats {
    pub(super) normal: Ziggurat,
    pub(super) exponential: Ziggurat,
}

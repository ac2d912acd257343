//! What the reducing kernels take.

/// The values in device memory that a reducing kernel reads.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Reduction {
    /// The address of the values.
    pub values: u64,
    /// How many there are.
    pub count: u32,
    /// The address of one result for each warp, or for a total one for each block.
    pub partials: u64,
}

//! The way from a key to its child.

/// Some of a path's words.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct PathWords {
    /// Those beyond the count are not used.
    pub words: [u32; Self::MOST],
    /// How many there are.
    pub count: u32,
}

impl PathWords {
    /// The most that one launch takes.
    pub const MOST: usize = 31;
}

//! The normal's `f64` table, laid out for a user's kernel.
//!
//! A thread reads 16 bytes at a time. Were its piece in one run of 64, each read of a warp would
//! fall on a quarter of the cache's banks. So each pair of coefficients has a plane of its own.

use super::tables::{Aligned, NORMAL_F64};

const PIECES: usize = NORMAL_F64.0.len();

static PLANES: Aligned<[[[f64; 2]; PIECES]; 4]> = {
    let (mut planes, mut at) = ([[[0.0; 2]; PIECES]; 4], 0);
    while at < 8 * PIECES {
        let (piece, term) = (at / 8, at % 8);
        planes[term / 2][piece][term % 2] = NORMAL_F64.0[piece][term];
        at += 1;
    }
    Aligned(planes)
};

/// The coefficients of the piece at `index`.
#[inline(always)]
pub fn piece(index: u32) -> [[f64; 2]; 4] {
    let (index, [a, b, c, d]) = ((index as usize).min(PIECES - 1), &PLANES.0);
    [a[index], b[index], c[index], d[index]]
}

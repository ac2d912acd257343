//! Running sums that are each rounded before the next is formed, made a tile at a time in parallel.
//!
//! Between two powers of two, floats are evenly spaced, and a tie is rounded by the last bit. So if two
//! sums start an even number of floats apart, they stay so far apart while both remain there. A tile's
//! end from a good guess of its start then gives its end from the true start.

/// Consecutive terms, which are finite and not negative.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct SumTile {
    /// The sum before them, or a guess at it.
    pub start: f64,
    /// The sum after them from `start`, and from the next float.
    pub ends: [f64; 2],
}

impl SumTile {
    /// The terms of any tile but the last.
    pub const LEN: u32 = 128;

    /// One thread's work, for tile `number` of `count` terms. `store` takes each running sum.
    #[inline(always)]
    pub fn run(
        &mut self,
        (number, count): (u32, u32),
        term: impl Fn(u32) -> f64,
        mut store: impl FnMut(u32, f64),
    ) {
        let mut sums = [self.start, f64::from_bits(self.start.to_bits() + 1)];
        for position in number * Self::LEN..count.min((number + 1) * Self::LEN) {
            let term = term(position);
            sums = [sums[0] + term, sums[1] + term];
            store(position, sums[0]);
        }
        self.ends = sums;
    }

    /// The sum after the tile from the true `start`, if its run from a guess settles that.
    pub fn end_from(&self, start: f64) -> Option<f64> {
        let (start, guess) = (start.to_bits(), self.start.to_bits());
        let parity = (start ^ guess) & 1;
        let guessed_end = self.ends[parity as usize].to_bits();
        let end = (start + guessed_end).wrapping_sub(guess + parity);
        let exponent = |bits: u64| bits >> (f64::MANTISSA_DIGITS - 1);
        let is_settled = [guess, guessed_end, end].map(exponent) == [exponent(start); 3];
        is_settled.then_some(f64::from_bits(end))
    }
}

//! Normals and exponentials, by Marsaglia and Tsang's "The Ziggurat Method for Generating Random
//! Variables" (2000), with NumPy's layers and its use of a word's bits.

use super::Rejection;
use super::layers::{Ziggurat, Ziggurats};
use super::logarithm::tail_depth;
use super::tables::{EXPONENTIAL_TAIL_START, NORMAL_TAIL_SCALE, NORMAL_TAIL_START};
use super::uniform::fraction;
use crate::arithmetic::power_of_two;
use crate::math::exp_of_number;

/// A place along one layer.
struct Abscissa<'a> {
    ziggurat: &'a Ziggurat,
    layer: u8,
    magnitude: u64,
}

impl Abscissa<'_> {
    #[inline(always)]
    fn x(&self) -> f64 {
        self.magnitude as i64 as f64 * self.ziggurat.widths[usize::from(self.layer)]
    }

    #[inline(always)]
    fn is_inside(&self) -> bool {
        self.magnitude < self.ziggurat.thresholds[usize::from(self.layer)]
    }

    #[inline(always)]
    fn is_in_tail(&self) -> bool {
        self.layer == 0 && !self.is_inside()
    }

    /// Whether the height that `word` chooses in the layer is below the density. The layer's
    /// outer edge is at `magnitudes`.
    #[inline(always)]
    fn is_under(&self, word: u64, magnitudes: f64, log_density: impl Fn(f64) -> f64) -> bool {
        /// Far more than any rounding here.
        const MARGIN: f64 = power_of_two(-40);
        let (Ziggurat { widths, heights, .. }, layer) = (self.ziggurat, usize::from(self.layer));
        let (bottom, top) = (heights[layer], heights[usize::from(self.layer.wrapping_sub(1))]);
        let (height, logarithm) = ((top - bottom) * fraction(word) + bottom, log_density(self.x()));

        // The density is bottom·e^d, with d from 0 to 1. So its series settles nearly every test.
        let d = logarithm - log_density(magnitudes * widths[layer]);
        let gap = height - bottom * (1.0 + d + 0.5 * d * d);
        if gap.abs() > bottom * (0.25 * d * d * d + MARGIN) {
            return gap < 0.0;
        }
        height < exp_of_number(logarithm)
    }
}

/// NumPy's `normal`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct NormalZiggurat {
    /// The mean.
    pub loc: f64,
    /// The standard deviation.
    pub scale: f64,
}

impl NormalZiggurat {
    /// `standard_normal`. Adding a negative zero keeps the sign of either zero.
    pub const STANDARD: Self = Self { loc: -0.0, scale: 1.0 };

    #[inline(always)]
    fn abscissa(tables: &Ziggurats, word: u64) -> Abscissa<'_> {
        Abscissa { ziggurat: &tables.normal, layer: word as u8, magnitude: word << 3 >> 12 }
    }

    /// The value at the distance `x`, on the side that the lowest bit of `side` chooses.
    #[inline(always)]
    fn value(&self, x: f64, side: u64) -> u64 {
        (self.loc + self.scale * f64::from_bits(x.to_bits() ^ side << 63)).to_bits()
    }

    #[inline(always)]
    fn tail(&self, at: &Abscissa, mut next: impl FnMut() -> u64) -> u64 {
        loop {
            let beyond = NORMAL_TAIL_SCALE * tail_depth(fraction(next()));
            if 2.0 * tail_depth(fraction(next())) > beyond * beyond {
                return self.value(NORMAL_TAIL_START + beyond, at.magnitude >> 8);
            }
        }
    }
}

impl Rejection for NormalZiggurat {
    type Word = u64;
    type Bits = u64;
    const READS_ON: bool = true;

    #[inline(always)]
    fn propose(&self, tables: &Ziggurats, word: u64) -> (u64, bool) {
        let at = Self::abscissa(tables, word);
        (self.value(at.x(), word >> 8), at.is_inside())
    }

    #[inline(always)]
    fn settle(&self, tables: &Ziggurats, word: u64, mut next: impl FnMut() -> u64) -> Option<u64> {
        let at = Self::abscissa(tables, word);
        if at.layer == 0 {
            return Some(self.tail(&at, next));
        }
        at.is_under(next(), power_of_two(52), |x| -0.5 * x * x)
            .then_some(self.value(at.x(), word >> 8))
    }

    #[inline(always)]
    fn accepted(&self, tables: &Ziggurats, word: u64, next: impl FnMut() -> u64) -> u64 {
        let at = Self::abscissa(tables, word);
        if at.is_in_tail() { self.tail(&at, next) } else { self.propose(tables, word).0 }
    }

    fn waste(&self) -> f64 {
        0.0216
    }
}

/// NumPy's `exponential`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ExponentialZiggurat {
    /// The mean.
    pub scale: f64,
}

impl ExponentialZiggurat {
    #[inline(always)]
    fn abscissa(tables: &Ziggurats, word: u64) -> Abscissa<'_> {
        Abscissa { ziggurat: &tables.exponential, layer: (word >> 3) as u8, magnitude: word >> 11 }
    }

    #[inline(always)]
    fn value(&self, x: f64) -> u64 {
        (self.scale * x).to_bits()
    }

    #[inline(always)]
    fn tail(&self, word: u64) -> u64 {
        self.value(EXPONENTIAL_TAIL_START + tail_depth(fraction(word)))
    }
}

impl Rejection for ExponentialZiggurat {
    type Word = u64;
    type Bits = u64;
    const READS_ON: bool = true;

    #[inline(always)]
    fn propose(&self, tables: &Ziggurats, word: u64) -> (u64, bool) {
        let at = Self::abscissa(tables, word);
        (self.value(at.x()), at.is_inside())
    }

    #[inline(always)]
    fn settle(&self, tables: &Ziggurats, word: u64, mut next: impl FnMut() -> u64) -> Option<u64> {
        let (at, second) = (Self::abscissa(tables, word), next());
        if at.layer == 0 {
            return Some(self.tail(second));
        }
        at.is_under(second, power_of_two(53), |x| -x).then_some(self.value(at.x()))
    }

    #[inline(always)]
    fn accepted(&self, tables: &Ziggurats, word: u64, mut next: impl FnMut() -> u64) -> u64 {
        let at = Self::abscissa(tables, word);
        if at.is_in_tail() { self.tail(next()) } else { self.value(at.x()) }
    }

    fn waste(&self) -> f64 {
        0.0326
    }
}

//! The two passes behind summary statistics: first the extremes, then moments between them.

use super::Merge;
use super::window::{Subtotal, Window, exponent_above};
use crate::arithmetic::{Word, power_of_two};
use crate::{Sum, Value, ValueType};

/// The most bins that a histogram has.
pub const BINS: usize = 20;

/// The least and greatest of some values, as keys that order as the values do.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Extremes<T: Value> {
    least: T::Bits,
    greatest: T::Bits,
}

impl<T: Value> Default for Extremes<T> {
    #[inline(always)]
    fn default() -> Self {
        Self { least: !T::Bits::default(), greatest: T::Bits::default() }
    }
}

impl<T: Value> Extremes<T> {
    /// Takes in `value`.
    #[inline(always)]
    pub fn add(&mut self, value: T) {
        let key = value.to_word() ^ flipped_bits::<T>(value.to_word());
        self.merge(&Self { least: key, greatest: key });
    }

    /// The least and greatest value, of which there must have been one.
    pub fn get(&self) -> (T, T) {
        let value = |key: T::Bits| T::from_word(key ^ flipped_bits::<T>(!key));
        (value(self.least), value(self.greatest))
    }
}

/// The bits to flip so that values order as unsigned integers. Only the top bit of `bits` matters.
#[inline(always)]
fn flipped_bits<T: Value>(bits: T::Bits) -> T::Bits {
    let (none, all) = (T::Bits::default(), !T::Bits::default());
    let sign = !(all >> 1);
    match T::TYPE {
        ValueType::F32 | ValueType::F64 if bits & sign != none => all,
        ValueType::F32 | ValueType::F64 | ValueType::I32 | ValueType::I64 => sign,
        _ => none,
    }
}

impl<T: Value> Merge for Extremes<T> {
    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        self.least = self.least.min(other.least);
        self.greatest = self.greatest.max(other.greatest);
    }
}

/// Sums of deviations from a [`Frame`]'s centre, in quanta, and a histogram.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Moments {
    first: i128,
    second: i128,
    /// The values in each bin.
    pub bins: [u32; BINS],
}

impl Merge for Moments {
    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        self.first += other.first;
        self.second += other.second;
        self.bins.merge(&other.bins);
    }
}

/// Maps the values between two extremes to deviations within ±1, and to bins.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Frame<T> {
    least: T,
    /// For floats, the middle of the range. For integers, its distance from the least.
    centre: f64,
    /// A power of two.
    scale: f64,
    bin_width: f64,
    bins_per_deviation: f64,
    centre_bin: f64,
    /// The bins in use: fewer than [`BINS`] if that gives each the same number of integers.
    pub bin_count: u32,
}

impl<T: Value> Frame<T> {
    /// Deviations reach 4 where the range is too wide for any scale to shrink further.
    const WINDOW: Window = Window::below_power_of_two(4);

    /// The frame for values from `least` to `greatest`.
    pub fn new(least: T, greatest: T) -> Self {
        let bins = BINS as f64;
        let (centre, reach, bin_width, first_edge, bin_count) = if T::TYPE.is_float() {
            let (low, high) = (least.to_f64() / 2.0, greatest.to_f64() / 2.0);
            let reach = high - low;
            (low + high, reach, reach / (bins / 2.0), -reach, if reach > 0.0 { BINS } else { 1 })
        } else {
            let last: u128 = greatest.to_word().wrapping_sub(least.to_word()).into();
            let width = last / BINS as u128 + 1;
            let reach = last as f64 / 2.0;
            (reach, reach, width as f64, -reach - 0.5, (last / width) as usize + 1)
        };
        let exponent = if reach > 0.0 { exponent_above(reach).clamp(-1000, 1022) } else { 0 };
        let scale = power_of_two(-exponent);
        let bins_per_deviation = if bin_width > 0.0 { 1.0 / (bin_width * scale) } else { 0.0 };
        let centre_bin = -first_edge * scale * bins_per_deviation;
        Self {
            least,
            centre,
            scale,
            bin_width,
            bins_per_deviation,
            centre_bin,
            bin_count: bin_count as u32,
        }
    }

    #[inline(always)]
    fn deviation(&self, value: T) -> f64 {
        // Integers are subtracted first, so that close neighbours beyond 2^53 stay apart.
        let position = if T::TYPE.is_float() {
            value.to_f64()
        } else {
            let above_least: u128 = value.to_word().wrapping_sub(self.least.to_word()).into();
            if T::Bits::BITS == 128 {
                crate::value::Repr::to_f64(above_least)
            } else {
                above_least as u64 as f64
            }
        };
        (position - self.centre) * self.scale
    }

    /// The moments of `count` calls of `next`, at most [`Window::TOTAL_TERMS`].
    #[inline(always)]
    pub fn moments(&self, mut count: u32, mut next: impl FnMut() -> T) -> Moments {
        // A batch is counted in the fields of one word, since a GPU cannot index its registers.
        const FIELD_BITS: u32 = u128::BITS / BINS as u32;
        const FULL: u32 = (1 << FIELD_BITS) - 1;
        let (mut first, mut second, mut bins) = (0, 0, [0; BINS]);
        while count > 0 {
            let batch = count.min(FULL);
            let (mut linear, mut square, mut fields) =
                (Subtotal::default(), Subtotal::default(), 0u128);
            for _ in 0..batch {
                let deviation = self.deviation(next());
                Self::WINDOW.add(&mut linear, deviation);
                Self::WINDOW.add(&mut square, deviation * deviation);
                let bin = (deviation * self.bins_per_deviation + self.centre_bin) as u32;
                fields += 1 << (bin.min(self.bin_count - 1) * FIELD_BITS);
            }
            for (bin, field) in bins.iter_mut().zip(0..) {
                *bin += (fields >> (field * FIELD_BITS)) as u32 & FULL;
            }
            first += Self::WINDOW.quanta(linear, batch);
            second += Self::WINDOW.quanta(square, batch);
            count -= batch;
        }
        Moments { first, second, bins }
    }

    /// Adds the two sums in `moments` to `sums`.
    pub fn spill(moments: &Moments, sums: &mut [Sum; 2]) {
        Self::WINDOW.spill(moments.first, &mut sums[0]);
        Self::WINDOW.spill(moments.second, &mut sums[1]);
    }

    /// The value whose deviation is `deviation`.
    pub fn value_at(&self, deviation: f64) -> f64 {
        let origin = if T::TYPE.is_float() { 0.0 } else { self.least.to_f64() };
        origin + self.centre + deviation / self.scale
    }

    /// A variance of deviations as a variance of values.
    pub fn variance_of_values(&self, of_deviations: f64) -> f64 {
        of_deviations / self.scale / self.scale
    }

    /// The lower edge of `bin`. For integers, that is the least in it.
    pub fn edge(&self, bin: u32) -> f64 {
        // In halves, because the whole range can exceed the greatest `f64`.
        (self.least.to_f64() / 2.0 + f64::from(bin) * (self.bin_width / 2.0)) * 2.0
    }
}

//! What the exact sum of a slice must be, on any device.

use parlcg::{Cpu, Gpu, Merge, Sum, SumError, Value};

use crate::jobs::halves;
use crate::reference::exact_sum;
use crate::{around, serial};

/// A device that adds up a slice.
pub trait Adder {
    /// The exact sum of `values`.
    fn add_up<T: Value>(&self, values: &[T]) -> Sum;
}

impl Adder for Cpu {
    fn add_up<T: Value>(&self, values: &[T]) -> Sum {
        self.exact_sum(values).unwrap()
    }
}

impl Adder for Gpu {
    fn add_up<T: Value>(&self, values: &[T]) -> Sum {
        self.exact_sum(&self.upload(values).unwrap()).unwrap()
    }
}

/// Values with random bits.
fn arbitrary<T: Value>(count: usize) -> Vec<T> {
    let words = serial(&halves(), 0, count * size_of::<T>() / 4);
    let bytes: &[u8] = bytemuck::cast_slice(&words);
    bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// Checks every bit of `sum`, by taking away its nearest float until nothing is left.
#[track_caller]
fn assert_exact(mut sum: Sum, count: usize, mut terms: Vec<f64>) {
    assert_eq!(sum.terms(), count as u64);
    loop {
        let nearest = exact_sum(&terms);
        assert_eq!(sum.value(), Ok(nearest), "{count} values");
        if nearest == 0.0 {
            return;
        }
        sum += -nearest;
        terms.push(-nearest);
    }
}

/// Floats of similar sizes, and of all sizes, in counts around a batch, a warp and a block.
pub fn floats_add_exactly(adder: &impl Adder) {
    for count in around(&[16, 32, 256, 2_048]) {
        // The largest are scaled down, so that the total is in range.
        let tamed = |x: f64| if x.is_finite() { x / 4_096.0 } else { 0.0 };
        let wide: Vec<_> = arbitrary(count).into_iter().map(tamed).collect();
        assert_exact(adder.add_up(&wide), count, wide);
        let mut narrow: Vec<f32> = arbitrary(count);
        narrow.retain(|x| x.is_finite());
        assert_exact(
            adder.add_up(&narrow),
            narrow.len(),
            narrow.iter().map(|&x| x.into()).collect(),
        );
    }
    let many: Vec<_> = arbitrary::<i64>(300_001).into_iter().map(|x| x as f64 / 3e18).collect();
    assert_exact(adder.add_up(&many), many.len(), many);
}

/// Integers of every type, most of which no `f64` holds.
pub fn integers_add_exactly(adder: &impl Adder) {
    fn check<T: Value>(adder: &impl Adder, sign_and_size: fn(T) -> (f64, u128)) {
        let values = arbitrary::<T>(2_501);
        let bytes = |(sign, size): (f64, u128)| {
            (0..16)
                .zip(size.to_le_bytes())
                .map(move |(at, byte)| sign * f64::from(byte) * 256f64.powi(at))
        };
        let terms = values.iter().copied().map(sign_and_size).flat_map(bytes).collect();
        assert_exact(adder.add_up(&values), values.len(), terms);
    }
    check(adder, |x: u32| (1.0, x.into()));
    check(adder, |x: u64| (1.0, x.into()));
    check(adder, |x: u128| (1.0, x));
    check(adder, |x: i32| (x.signum().into(), x.unsigned_abs().into()));
    check(adder, |x: i64| (x.signum() as f64, x.unsigned_abs().into()));
}

/// A running total beyond the range of `f64` does no harm, but a term that is not finite does.
pub fn extreme_terms_are_kept_or_reported(adder: &impl Adder) {
    let mut sum = adder.add_up(&[f64::MAX; 5_000]);
    assert_eq!(sum.value(), Err(SumError::Overflow));
    sum.merge(&adder.add_up(&[f64::MIN; 4_999]));
    assert_eq!(sum.value(), Ok(f64::MAX));
    for (at, bad) in [(0, f32::NAN), (777, f32::INFINITY), (4_999, f32::NEG_INFINITY)] {
        let mut values = [1.0; 5_000];
        values[at] = bad;
        assert_eq!(adder.add_up(&values).value(), Err(SumError::NonFiniteTerm));
    }
}

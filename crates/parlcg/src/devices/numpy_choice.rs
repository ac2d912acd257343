//! NumPy's `choice` with weights: a search of their running sums for each uniform value.

use bytemuck::cast_slice_mut;

use super::list::Devices;
use super::part::{Grain, Part};
use crate::cpu::prefetch;
use crate::memory::collected;
use crate::{NumpyMethod, NumpyRng, Result, ValueType};

/// The bytes of uniform values that a core makes in the time of one search, and of one part.
const COST: usize = 32;
const PART: usize = 2 << 20;

/// Fills `out` with positions in `weights`. It returns false, and does nothing, if NumPy might refuse
/// the weights.
pub fn numpy_choice(
    devices: &Devices,
    rng: &mut NumpyRng,
    (weights, replaces): (&[f64], bool),
    mut out: &mut [u64],
) -> Result<bool> {
    let Some(mut search) = Search::new(weights, out.len())?.filter(Search::is_surely_whole) else {
        return Ok(false);
    };
    if replaces {
        return search.draw(devices, rng, out).map(|()| true);
    }
    if weights.iter().filter(|&&it| it > 0.0).count() < out.len() {
        return Ok(false);
    }
    // Each round keeps the first of equal positions, and draws again for the rest.
    let mut weights = collected(weights.iter().copied())?;
    loop {
        search.draw(devices, rng, out)?;
        let mut kept = 0;
        for at in 0..out.len() {
            out[kept] = out[at];
            kept += usize::from(std::mem::take(&mut weights[out[kept] as usize]) > 0.0);
        }
        out = &mut out[kept..];
        if out.is_empty() {
            return Ok(true);
        }
        search = Search::new(&weights, out.len())?.expect("these were accepted before");
    }
}

struct Search {
    total: f64,
    /// The running sums, over the total.
    ends: Vec<f64>,
    /// For each of a power of two of equal parts of [0, 1], the ends up to its start.
    guide: Vec<u32>,
}

impl Search {
    /// For about so many `searches`, unless a weight is negative or there are none.
    fn new(weights: &[f64], searches: usize) -> Result<Option<Self>> {
        let (mut total, mut are_sound) = (0.0, u32::try_from(weights.len()).is_ok());
        let mut ends = collected(weights.iter().map(|&weight| {
            (total, are_sound) = (total + weight, are_sound & (weight >= 0.0));
            total
        }))?;
        if !(are_sound && total > 0.0 && total < f64::INFINITY) {
            return Ok(None);
        }
        ends.iter_mut().for_each(|end| *end /= total);
        let parts = (8 * ends.len()).min(searches).min(1 << 22).next_power_of_two();
        let mut guide = vec![0; parts + 1];
        // The ends do not fall, so the last that is written to a part counts all before it.
        for (count, end) in (1..).zip(&ends) {
            let scaled = end * parts as f64;
            let below = scaled as u32;
            guide[(below + u32::from(f64::from(below) < scaled)) as usize] = count;
        }
        (1..=parts).for_each(|part| guide[part] = guide[part].max(guide[part - 1]));
        Ok(Some(Self { total, ends, guide }))
    }

    /// NumPy wants a compensated sum to be within √ε of 1.
    fn is_surely_whole(&self) -> bool {
        (self.total - 1.0).abs() + self.ends.len() as f64 * f64::EPSILON / 2.0 < 1.49e-8
    }

    fn draw(&self, devices: &Devices, rng: &mut NumpyRng, out: &mut [u64]) -> Result<()> {
        let (count, bytes) = (out.len(), cast_slice_mut(out));
        devices.fill_numpy_bytes(rng, NumpyMethod::Random, ValueType::F64, bytes)?;
        let grain = Grain::of_bytes(COST, PART, PART);
        Devices::from(devices.cpu).for_each_part(Part::writing(count, bytes), grain, &|_, part| {
            cast_slice_mut(part.out).chunks_mut(64).for_each(|it| self.find(it));
            Ok(())
        })
    }

    /// Replaces the bits of each uniform value by the number of ends up to it.
    fn find(&self, values: &mut [u64]) {
        let parts = (self.guide.len() - 1) as f64;
        let part = |bits: u64| (f64::from_bits(bits) * parts) as u32 as usize;
        if self.ends.len() > 1 << 14 {
            values.iter().for_each(|&it| prefetch(&raw const self.guide[part(it)]));
            values
                .iter()
                .for_each(|&it| prefetch(&raw const self.ends[self.guide[part(it)] as usize]));
        }
        for bits in values {
            let [first, last] = [0, 1].map(|it| self.guide[part(*bits) + it] as usize);
            let within =
                self.ends[first..last].partition_point(|&end| end <= f64::from_bits(*bits));
            *bits = (first + within) as u64;
        }
    }
}

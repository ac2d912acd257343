//! Summary statistics.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{two_to, windowed_sum};

/// What `stats` reports, besides the count and the extremes.
#[derive(Debug, PartialEq)]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The variance.
    pub variance: f64,
    /// The values in each bin of the histogram.
    pub bins: Vec<u64>,
}

struct Layout {
    origin: f64,
    centre: f64,
    reach: f64,
    /// From the first bin's lower edge to the centre.
    lead: f64,
    bin_width: f64,
    bin_count: usize,
}

impl Summary {
    /// The summary of floats.
    pub fn of_floats(values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<_> = values.collect();
        let half = |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick).unwrap() / 2.0;
        let (centre, reach) = (half(f64::min) + half(f64::max), half(f64::max) - half(f64::min));
        let (bin_width, bin_count) = (reach / 10.0, if reach == 0.0 { 1 } else { 20 });
        Self::of(&values, Layout { origin: 0.0, centre, reach, lead: reach, bin_width, bin_count })
    }

    /// The summary of integers.
    pub fn of_integers(values: impl Iterator<Item: Into<BigInt>>) -> Self {
        let values: Vec<BigInt> = values.map(Into::into).collect();
        let float = |x: &BigInt| x.to_f64().unwrap();
        let by_halves =
            |x: &BigInt| float(&(x / two_to(64))) * 2f64.powi(64) + float(&(x % two_to(64)));
        let least = values.iter().min().unwrap();
        let span = values.iter().max().unwrap() - least;
        let (width, reach) = (&span / 20u8 + 1u8, float(&span) / 2.0);
        let layout = Layout {
            origin: by_halves(least),
            centre: reach,
            reach,
            lead: reach + 0.5,
            bin_width: float(&width),
            bin_count: (span / width).to_usize().unwrap() + 1,
        };
        Self::of(&values.iter().map(|x| by_halves(&(x - least))).collect::<Vec<_>>(), layout)
    }

    fn of(positions: &[f64], layout: Layout) -> Self {
        let Layout { origin, centre, reach, lead, bin_width, bin_count } = layout;
        let holding = (-1_000..1_022).find(|&e| 2f64.powi(e) >= reach).unwrap_or(1_022);
        let unit = if reach == 0.0 { 1.0 } else { 2f64.powi(holding) };
        let deviations: Vec<_> = positions.iter().map(|x| (x - centre) / unit).collect();
        let squares: Vec<_> = deviations.iter().map(|d| d * d).collect();
        // A bound of 2^4 makes the quantum 2^-97.
        let [first, second] =
            [&deviations, &squares].map(|terms| windowed_sum(terms, 16.0) / terms.len() as f64);

        let per_unit = if bin_width == 0.0 { 0.0 } else { 1.0 / (bin_width / unit) };
        let mut bins = vec![0; bin_count];
        for d in deviations {
            bins[((d * per_unit + lead / unit * per_unit) as usize).min(bin_count - 1)] += 1;
        }
        let variance = (second - first * first).max(0.0) * unit * unit;
        Self { mean: origin + centre + first * unit, variance, bins }
    }
}

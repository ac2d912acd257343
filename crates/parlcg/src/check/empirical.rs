//! Statistical tests of a sample.

use statrs::distribution::{ChiSquared, ContinuousCDF, DiscreteCDF, Poisson};

/// A p-value this near to 0 or 1 fails. A report has nine such tails, so a sound generator fails
/// about once in 10^5 runs.
const TAIL: f64 = 1e-6;
/// Fewer values would make the tests' limiting distributions too rough in those tails.
pub const SMALLEST_SAMPLE: usize = 1 << 12;
/// The fewest points that a cell of a chi-squared test expects.
const POINTS_PER_CELL: usize = 16;

/// The outcome of one statistical test.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Empirical {
    /// What was tested, in lower case.
    pub name: &'static str,
    /// The chance that random values look at least this uneven.
    pub p_value: f64,
    /// Whether the values are neither too uneven nor too even.
    pub passed: bool,
}

/// The tests of successive values.
pub fn along(sample: &[u32]) -> Vec<Empirical> {
    vec![
        evenness("equidistribution", sample, 1),
        evenness("serial pairs", sample, 2),
        evenness("serial triples", sample, 3),
        birthday_spacings(sample),
    ]
}

/// The test of triples that each come from three neighbouring substreams.
pub fn across(sample: &[u32]) -> Empirical {
    evenness("neighbouring substreams", sample, 3)
}

/// The cell of each tuple, in a grid with `bits` bits to a side. Tuples do not overlap.
fn cells(sample: &[u32], dimension: u32, bits: u32) -> impl ExactSizeIterator<Item = u64> {
    let append = move |cell, &value: &u32| cell << bits | u64::from(value >> (u32::BITS - bits));
    sample.chunks_exact(dimension as usize).map(move |tuple| tuple.iter().fold(0, append))
}

/// Pearson's chi-squared test that tuples fall evenly into cells.
fn evenness(name: &'static str, sample: &[u32], dimension: u32) -> Empirical {
    let points = sample.len() / dimension as usize;
    let bits = (points / POINTS_PER_CELL).ilog2() / dimension;
    let mut counts = vec![0u32; 1 << (bits * dimension)];
    cells(sample, dimension, bits).for_each(|cell| counts[cell as usize] += 1);

    let expected = points as f64 / counts.len() as f64;
    let statistic = counts.iter().map(|&n| (f64::from(n) - expected).powi(2) / expected).sum();
    let law = ChiSquared::new(counts.len() as f64 - 1.0).expect("there are several cells");
    let p_value = law.sf(statistic);
    Empirical { name, p_value, passed: (TAIL..1.0 - TAIL).contains(&p_value) }
}

/// Marsaglia's test, on pairs: among the gaps between n sorted cells out of k, about n³/4k repeat.
/// A lattice has far more equal gaps.
fn birthday_spacings(sample: &[u32]) -> Empirical {
    let cubed = ((sample.len() / 2) as f64).powi(3);
    let bits = (cubed / 4.0).log2() as u32 / 2;
    let mut days: Vec<u64> = cells(sample, 2, bits).collect();
    days.sort_unstable();
    let mut gaps: Vec<u64> = days.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    let repeats = gaps.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64;

    let law = Poisson::new(cubed / 4.0 / 4f64.powi(bits as i32)).expect("from 1 to 4");
    let p_value = repeats.checked_sub(1).map_or(1.0, |fewer| law.sf(fewer));
    Empirical { name: "birthday spacings", p_value, passed: p_value >= TAIL }
}

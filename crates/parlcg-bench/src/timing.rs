//! Wall-clock medians.

use std::time::Instant;

use anyhow::Result;

const RUNS: usize = 9;

/// Something to time.
pub type Work<'a> = &'a mut dyn FnMut() -> Result<()>;

/// The median seconds of `work`, after a warm-up.
pub fn seconds(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    side_by_side([&mut work]).map(|[seconds]| seconds)
}

/// The median seconds of each contender. They take turns, so that drift affects them alike.
pub fn side_by_side<const N: usize>(mut contenders: [Work; N]) -> Result<[f64; N]> {
    let mut times = [[0.0; 1 + RUNS]; N];
    for run in 0..=RUNS {
        for (work, times) in contenders.iter_mut().zip(&mut times) {
            let started = Instant::now();
            work()?;
            times[run] = started.elapsed().as_secs_f64();
        }
    }
    Ok(times.map(|mut times| median(&mut times[1..])))
}

pub fn median(samples: &mut [f64]) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn gb_per_second(bytes: usize, seconds: f64) -> f64 {
    bytes as f64 / seconds / 1e9
}

//! All the tests, and what follows from them.

use num_bigint::BigUint;
use num_traits::FromPrimitive;

use super::count::{Count, rough};
use super::empirical::{self, Empirical, SMALLEST_SAMPLE};
use super::orbit::Distance;
use super::period::Period;
use super::sample::LARGEST_SAMPLE;
use super::spectral::{Lattice, Spectral};
use super::usage::{Demand, Usage};
use super::warning::{Warning, WarningKind};
use crate::{Algorithm, Substreams};

/// About one multiplier in sixty, picked blindly, has a spectral score below this.
const LOWEST_SCORE: f64 = 0.1;
/// A run of unstated length needs at least this many safe values.
const MODEST_RUN: u128 = 1_000_000;
/// A lattice of n points is safe for this many times ∛n values. The birthday spacings test, which
/// is quick to see one, needs a few times more.
const CUBE_ROOTS: f64 = 4.0;

/// The outcome of [`Usage::report`]. It displays as the text that `lcg-gen check` prints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The generator.
    pub algorithm: Algorithm,
    /// When the stream repeats.
    pub period: Period,
    /// The spectral test of successive values. `mrg32k3a` has none.
    pub spectral: Option<Spectral>,
    /// The spectral test of values at the same place in successive substreams, if the run has them.
    pub substream_spectral: Option<Spectral>,
    /// Why the spectral test has no say in the verdict, where it has none.
    pub spectral_caveat: Option<&'static str>,
    /// How many values each empirical test looked at.
    pub sample_size: usize,
    /// The statistical tests.
    pub empirical: Vec<Empirical>,
    /// A cautious estimate, to one digit, of how many values can pass for random.
    pub safe_values: Count,
    /// Everything that failed, one line each.
    pub failures: Vec<String>,
    has_weak_low_bits: bool,
}

impl Usage {
    /// Tests the generator for this run, on at most 2^22 of its values.
    ///
    /// ```
    /// use parlcg::{Lcg, Stream, check::Usage};
    ///
    /// let randu = Stream::<u32>::native(Lcg::new(65_539, 0, 1 << 31)?.seed(1))?;
    /// let report = Usage::new(&randu).with_count(Some(100_000)).report();
    /// assert!(!report.passed());
    /// assert_eq!(report.spectral.unwrap().figures[1].nu_squared.to_u128(), Some(118));
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    pub fn report(&self) -> Report {
        let test = |distance| Lattice::of(&self.start, distance).map(Lattice::test);
        let wanted = self.demand.map_or(u128::MAX, Demand::values);
        let sample_size = wanted.clamp(SMALLEST_SAMPLE as u128, LARGEST_SAMPLE as u128) as usize;
        let (empirical, passing) = self.empirical(sample_size);
        let mut report = Report {
            algorithm: self.algorithm,
            period: self.period(),
            spectral: test(self.spacing()),
            substream_spectral: self.substream.and_then(|it| test(Distance::of_steps(it.length))),
            spectral_caveat: self.spectral_caveat(),
            sample_size,
            empirical,
            safe_values: Count(BigUint::ZERO),
            failures: Vec::new(),
            has_weak_low_bits: !self.is_permuted()
                && self.start.parameters().is_some_and(|lcg| lcg.modulus_is_power_of_two()),
        };
        let warnings = self.warnings();
        if !warnings.iter().any(spoils_every_value) {
            report.safe_values = report.estimate_safe_values(passing);
        }
        report.failures.extend(warnings.iter().map(Warning::to_string));
        report.failures.extend(report.failed_tests());
        if report.passed() {
            report.failures.extend(self.shortfall(&report.safe_values));
        }
        report
    }

    fn spectral_caveat(&self) -> Option<&'static str> {
        if self.start.parameters().is_none() {
            return Some("It does not apply, because this generator is not a scalar LCG.");
        }
        self.is_permuted().then_some(
            "It ignores the output permutation, which hides this lattice, so it is not judged.",
        )
    }

    /// The tests of `size` values and, if any fails, the size to which halving makes all pass.
    fn empirical(&self, size: usize) -> (Vec<Empirical>, Option<usize>) {
        let standard = || Substreams::standard(&self.start).ok().map(|it| it.length());
        let length = self.substream.map(|it| it.length).or_else(standard);
        let (along, across) = (self.sample(size), length.map(|it| self.sample_across(it, size)));
        let run = |size: usize| {
            let mut tests = empirical::along(&along[..size]);
            tests.extend(across.iter().map(|all| empirical::across(&all[..size.min(all.len())])));
            tests
        };
        let all_pass = |tests: &[Empirical]| tests.iter().all(|test| test.passed);
        let tests = run(size);
        let mut halves = (1..).map(|halvings| size >> halvings);
        let passing = (!all_pass(&tests))
            .then(|| halves.find(|&size| size < SMALLEST_SAMPLE || all_pass(&run(size))));
        (tests, passing.flatten())
    }

    fn shortfall(&self, safe: &Count) -> Option<String> {
        let needed = self.demand.map_or(MODEST_RUN, Demand::values);
        (safe.0 < needed.into()).then(|| match self.demand {
            Some(Demand::Values(count)) => format!("{count} values are more than is safe"),
            Some(Demand::Endless) => "an endless run takes more values than is safe".to_owned(),
            None => format!("fewer than {} values are safe", rough(&needed.into())),
        })
    }
}

fn spoils_every_value(warning: &Warning) -> bool {
    !matches!(warning.kind(), WarningKind::PeriodExceeded | WarningKind::SubstreamOverrun)
}

impl Report {
    /// Whether nothing failed.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// The conclusion in plain words: how many values are safe, and what to use instead.
    pub fn verdict(&self) -> String {
        let finding = if self.passed() { "No fault was found" } else { "It is not good enough" };
        let bits = if self.has_weak_low_bits { ", if you rely on their high bits" } else { "" };
        let safe = match self.safe_values.to_u128() {
            Some(0 | 1) => "No number of values is safe".to_owned(),
            _ => format!("About {} values are safe{bits}", rough(&self.safe_values.0)),
        };
        let best = Algorithm::default();
        let is_ample = [best, Algorithm::Pcg64, Algorithm::Mrg32k3a].contains(&self.algorithm);
        let advice = match (self.passed(), is_ample) {
            (true, true) => String::new(),
            (true, false) => format!(" For more, use {best}."),
            (false, true) => " Keep the generator, but change how the run uses it.".to_owned(),
            (false, false) => format!(" Use {best}, unless you must reproduce this sequence."),
        };
        format!("{finding}. {safe}.{advice}")
    }

    /// The spectral tests that count, each with a name for what it tests.
    fn judged_lattices(&self) -> impl Iterator<Item = (&'static str, &Spectral)> {
        let all = [("values", &self.spectral), ("substreams", &self.substream_spectral)];
        let judged = all.into_iter().filter(|_| self.spectral_caveat.is_none());
        judged.filter_map(|(name, spectral)| Some((name, spectral.as_ref()?)))
    }

    fn failed_tests(&self) -> Vec<String> {
        let worst = self.judged_lattices().map(|(name, spectral)| (name, spectral.worst()));
        let spectral =
            worst.filter(|(_, worst)| worst.score < LOWEST_SCORE).map(|(name, worst)| {
                format!(
                    "the spectral test: points made of {} successive {name} lie on too few planes \
                 (score {}, below {LOWEST_SCORE})",
                    worst.dimension,
                    fraction(worst.score)
                )
            });
        let empirical = self.empirical.iter().filter(|test| !test.passed).map(|test| {
            let fault = if test.p_value < 0.5 { "a pattern" } else { "too even a spread" };
            format!("the {} test: {} values show {fault}", test.name, self.sample_size)
        });
        spectral.chain(empirical).collect()
    }

    /// The least of the square root of the period, the values that reveal the lattice, and the
    /// sample that was `passing` when a larger one failed.
    fn estimate_safe_values(&self, passing: Option<usize>) -> Count {
        let visible = self.spectral.iter().filter(|_| self.spectral_caveat.is_none());
        let limits = visible.map(|spectral| CUBE_ROOTS * spectral.useful_points().cbrt());
        let limits = limits.chain(passing.map(|size| size as f64));
        let least = limits.fold(self.period.values.to_f64().sqrt(), f64::min);
        let exact = BigUint::from_f64(least).expect("a finite count");
        let unit = BigUint::from(10u32).pow(least.log10() as u32);
        Count(exact / &unit * unit)
    }
}

/// A number from 0 to 1, which stays legible when it is tiny.
pub fn fraction(number: f64) -> String {
    if number == 0.0 || number >= 1e-3 { format!("{number:.5}") } else { format!("{number:.1e}") }
}

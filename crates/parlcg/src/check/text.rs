//! A report as text.

use std::fmt::{self, Formatter};

use super::report::fraction;
use super::{Period, Report, Spectral};

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "Generator: {}\n", self.algorithm)?;
        period(f, &self.period)?;

        writeln!(f, "\nSpectral test")?;
        self.spectral_caveat.iter().try_for_each(|caveat| writeln!(f, "  {caveat}"))?;
        self.spectral.iter().try_for_each(|it| spectral(f, "Successive values", it))?;
        self.substream_spectral.iter().try_for_each(|it| spectral(f, "Across substreams", it))?;

        writeln!(f, "\nEmpirical tests of {} values", self.sample_size)?;
        for test in &self.empirical {
            let (name, outcome) = (test.name, outcome(test.passed));
            writeln!(f, "  {name:<24} p = {:<9} {outcome}", fraction(test.p_value))?;
        }

        writeln!(f, "\nVerdict: {}", outcome(self.passed()))?;
        self.failures.iter().try_for_each(|failure| writeln!(f, "  - {failure}"))?;
        write!(f, "  {}", self.verdict())
    }
}

fn period(f: &mut Formatter<'_>, period: &Period) -> fmt::Result {
    write!(f, "Period: {:#}", period.values)?;
    if period.steps != period.values {
        write!(f, " values, from a cycle of {:#} steps", period.steps)?;
    }
    if period.tail > 0 {
        write!(f, ", after a tail of length {}", period.tail)?;
    }
    writeln!(f, "\n  {}", period.explanation)
}

fn spectral(f: &mut Formatter<'_>, title: &str, test: &Spectral) -> fmt::Result {
    writeln!(f, "  {title}: multiplier {}, modulus {:#}", test.multiplier, test.modulus)?;
    writeln!(f, "  dimension  score     nu^2")?;
    test.figures.iter().try_for_each(|figure| {
        writeln!(
            f,
            "  {:<10} {:<9} {}",
            figure.dimension,
            fraction(figure.score),
            figure.nu_squared
        )
    })
}

fn outcome(passed: bool) -> &'static str {
    if passed { "PASS" } else { "FAIL" }
}

//! The benchmark's sizes and published results.

const TOLERANCE: f64 = 1e-8;

pub struct Class {
    name: &'static str,
    pub log2_pairs: u32,
    pub sums: [f64; 2],
    pub accepted: u64,
}

/// The sums are from NPB-CPP, a translation of NPB 3.4.1, and the counts from a later Fortran EP.
static CLASSES: [Class; 7] = [
    Class::new("S", 24, [-3247.83465203474, -6958.407078382297], 13_176_389),
    Class::new("W", 25, [-2863.319731645753, -6320.053679109499], 26_354_769),
    Class::new("A", 28, [-4295.875165629892, -15807.32573678431], 210_832_767),
    Class::new("B", 30, [40338.15542441498, -26606.69192809235], 843_345_606),
    Class::new("C", 32, [47643.67927995374, -80840.72988043731], 3_373_275_903),
    Class::new("D", 36, [198248.1200946593, -102059.6636361769], 53_972_171_957),
    Class::new("E", 40, [-531971.744153, -368883.4557731], 863_554_308_186),
];

impl Class {
    const fn new(name: &'static str, log2_pairs: u32, sums: [f64; 2], accepted: u64) -> Self {
        Self { name, log2_pairs, sums, accepted }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        CLASSES.iter().find(|class| class.name.eq_ignore_ascii_case(name))
    }

    pub fn accepts(&self, sums: [f64; 2], accepted: u64) -> bool {
        let close = |(sum, published): (f64, f64)| (sum / published - 1.0).abs() <= TOLERANCE;
        accepted == self.accepted && sums.into_iter().zip(self.sums).all(close)
    }
}

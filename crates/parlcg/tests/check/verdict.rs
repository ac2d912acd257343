use parlcg::check::{Report, Usage};
use parlcg::{Algorithm, Lcg};

use crate::{MMIX, RANDU, brief, lcg, native, seeded, strided};

fn report(usage: Usage, count: u64) -> Report {
    usage.with_count(Some(count)).report()
}

fn failed_tests(report: &Report) -> Vec<&str> {
    report.empirical.iter().filter(|test| !test.passed).map(|test| test.name).collect()
}

#[test]
fn sound_generators_pass() {
    use Algorithm::{Mcnp, Mrg32k3a, OpenMc, Pcg32, Pcg64, Pcg64Dxsm};
    for algorithm in [Pcg64Dxsm, Pcg64, Pcg32, Mrg32k3a, OpenMc, Mcnp] {
        let report = report(native(&seeded(algorithm)), 300_000);
        assert!(report.passed(), "{report}");
    }
}

#[test]
fn randu_fails_and_is_told_why() {
    let report = report(native(&lcg(RANDU, 1)), 300_000);
    assert_eq!(failed_tests(&report), ["serial triples", "birthday spacings"]);
    assert!(report.failures[0].contains("3 successive values lie on too few planes"), "{report}");
    assert!(report.safe_values.to_f64() < 100.0 && report.verdict().contains("Use pcg64dxsm"));
}

#[test]
fn a_good_but_small_lattice_passes_only_for_a_small_run() {
    let minstd = native(&seeded(Algorithm::Minstd));
    assert!(report(minstd.clone(), 1000).passed());
    assert_eq!(failed_tests(&report(minstd, 100_000)), ["birthday spacings"]);
}

#[test]
fn a_run_longer_than_is_safe_fails_although_its_sample_passes() {
    let report = report(native(&lcg(MMIX, 1)), 100_000_000_000);
    assert_eq!(report.failures, ["100000000000 values are more than is safe"]);
    assert!(report.verdict().contains("high bits"));
}

#[test]
fn too_even_a_spread_fails() {
    let whole_period = report(native(&lcg([75, 0, 65_537], 1)), 65_536);
    let equidistribution = &whole_period.empirical[0];
    assert!(!equidistribution.passed && equidistribution.p_value > 0.999);
}

#[test]
fn correlated_substreams_show_in_the_values() {
    let substreams = |length| report(native(&lcg(MMIX, 1)).with_substream(0, length), 100_000);
    assert_eq!(failed_tests(&substreams(1 << 32)), ["neighbouring substreams"]);
    assert_eq!(substreams(1 << 32).safe_values.to_u128(), Some(0));
    assert!(substreams(152_917).passed());
    assert!(failed_tests(&substreams(5)).is_empty());
}

#[test]
fn a_sound_generator_is_not_blamed_for_a_bad_stride() {
    let report = report(strided(&seeded(Algorithm::Pcg64), 1 << 64), 100_000);
    assert!(!failed_tests(&report).is_empty() && report.verdict().contains("Keep the generator"));
}

#[test]
fn a_stride_may_carry_the_sample_past_the_last_index() {
    let stride = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;
    assert!(brief(strided(&seeded(Algorithm::Mrg32k3a), stride)).passed());
}

#[test]
fn degenerate_generators_fail() {
    let widest = |a, c| Lcg::with_power_of_two(a, c, 128).unwrap().seed(1);
    let small = [[0, 0, 2], [1, 0, 2], [1, 1, 2], [0, 5, 7], [1, 1, (1 << 64) - 59], [3, 0, 4]];
    let wide = [widest(0, 1), widest(1, 1), widest(2, 1), widest(u128::MAX, 0)];
    for rng in small.map(|parameters| lcg(parameters, 1)).iter().chain(&wide) {
        assert!(!brief(native(rng)).passed(), "{rng:?}");
    }
}

/// The thresholds mean what they say only if a sound generator's p-values are uniform.
#[test]
fn p_values_are_calibrated() {
    const RUNS: u32 = 400;
    let mut small = [0; 5];
    for seed in 0..RUNS {
        let report = brief(native(&Algorithm::Mrg32k3a.seed(seed).unwrap()));
        assert!(report.passed(), "{report}");
        for (count, test) in small.iter_mut().zip(&report.empirical) {
            *count += u32::from(test.p_value < 0.1);
        }
    }
    // 40 ± 6 are expected, or somewhat fewer from the birthday test, whose p-value is discrete.
    assert!(small.iter().all(|count| (15..=65).contains(count)), "{small:?}");
}

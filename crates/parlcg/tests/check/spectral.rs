use parlcg::check::{Spectral, Usage};
use parlcg::{Algorithm, Lcg};

use crate::{RANDU, Small, brief, lcg, native, seeded, strided};

fn spectral(usage: Usage) -> Spectral {
    brief(usage).spectral.unwrap()
}

fn nu_squared(test: &Spectral) -> Vec<u128> {
    test.figures.iter().map(|figure| figure.nu_squared.to_u128().unwrap()).collect()
}

/// From *The Art of Computer Programming*, volume 2, section 3.3.4.
#[test]
fn knuths_table() {
    let table = [
        ([137, 1, 256], [274, 30, 14, 6, 4]),
        ([3_141_592_621, 1, 10u128.pow(10)], [4_577_114_792, 1_034_718, 62_454, 1776, 542]),
        ([69_069, 1, 1 << 32], [4_243_209_856, 2_072_544, 52_804, 6990, 242]),
        ([16_807, 0, (1 << 31) - 1], [282_475_250, 408_197, 21_682, 4439, 895]),
        (RANDU, [536_936_458, 118, 116, 116, 116]),
    ];
    for (parameters, expected) in table {
        assert_eq!(nu_squared(&spectral(native(&lcg(parameters, 1))))[..5], expected);
    }
}

/// From the 2005 errata to L'Ecuyer's tables of LCGs.
#[test]
fn lecuyers_lowest_score() {
    let figures = spectral(native(&lcg([65, 0, 1021], 1))).figures;
    assert!(figures.iter().map(|figure| figure.dimension).eq(2..=8));
    let lowest = figures.iter().map(|figure| figure.score).fold(1.0, f64::min);
    assert_eq!(format!("{lowest:.5}"), "0.69069");
}

/// Whether some h, with |h|² equal to `budget` and `free` entries still to choose, makes
/// h·tuple the same modulo `m` for every tuple of the cycle. `sums` holds those products so far.
fn has_planes(cycle: &[u128], m: i64, sums: &[i64], free: usize, budget: i64) -> bool {
    if free == 0 {
        return budget == 0 && sums.iter().all(|sum| (sum - sums[0]) % m == 0);
    }
    (-budget.isqrt()..=budget.isqrt()).any(|h| {
        let shifted = cycle.iter().cycle().skip(free);
        let sums: Vec<i64> = sums.iter().zip(shifted).map(|(sum, &x)| sum + h * x as i64).collect();
        has_planes(cycle, m, &sums, free - 1, budget - h * h)
    })
}

#[test]
fn small_moduli_agree_with_brute_force() {
    for case in Small::cases(300, 300) {
        let [a, c, m] = case.parameters;
        if c == 0 && m.is_power_of_two() && a % 4 == 3 {
            continue; // By convention these are tested on half of their lattice, as RANDU is.
        }
        let (_, cycle) = case.walk(case.stride);
        let found = |dimension| {
            (1..).find(|&norm| has_planes(&cycle, m as i64, &vec![0; cycle.len()], dimension, norm))
        };
        let expected: Vec<u128> = (2..=8).map(|t| found(t).unwrap() as u128).collect();
        assert_eq!(nu_squared(&spectral(case.usage())), expected, "{case:?}");
    }
}

#[test]
fn a_stride_or_substream_length_induces_a_smaller_generator() {
    let rand48 = seeded(Algorithm::Rand48);
    let multiplier = (0..1024).fold(1, |power, _| power * 0x5_DEEC_E66D % (1 << 38));
    let induced = spectral(native(&lcg([multiplier, 1, 1 << 38], 0)));
    assert_eq!(induced.modulus.to_u128(), Some(1 << 38));
    assert_eq!(spectral(strided(&rand48, 1024)), induced);
    assert_eq!(brief(native(&rand48).with_substream(0, 1024)).substream_spectral, Some(induced));
}

#[test]
fn the_largest_modulus_is_exact() {
    // Modulo 2^128, (a - 1)² is zero, and the normals (a, -1) and (1, a - 2) are nearly square.
    let a = (1 << 64) + 1;
    let figures = spectral(native(&Lcg::with_power_of_two(a, 1, 128).unwrap().seed(0))).figures;
    let squares: Vec<_> = figures.iter().map(|figure| figure.nu_squared.to_u128()).collect();
    assert_eq!(squares[..3], [Some((a - 2) * (a - 2) + 1), Some(6), Some(4)]);
}

#[test]
fn the_report_says_where_the_test_does_not_apply() {
    let report = |algorithm| brief(native(&seeded(algorithm)));
    assert!(report(Algorithm::Pcg32).spectral_caveat.unwrap().contains("permutation"));
    assert_eq!(report(Algorithm::Minstd).spectral_caveat, None);
    let mrg = report(Algorithm::Mrg32k3a);
    assert!(mrg.spectral.is_none() && mrg.spectral_caveat.unwrap().contains("not a scalar LCG"));
}

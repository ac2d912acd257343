use parlcg::{Algorithm, Lcg};

use crate::{RANDU, Small, lcg, native, seeded};

#[test]
fn small_moduli_agree_with_brute_force() {
    for case in Small::cases(3000, 400) {
        let (period, (tail, cycle)) = (case.usage().period(), case.walk(1));
        assert_eq!(period.steps.to_u128(), Some(cycle.len() as u128), "{case:?}");
        assert_eq!(period.tail as usize, tail.len(), "{case:?}");
        assert_eq!(period.values.to_u128(), Some(case.walk(case.stride).1.len() as u128));
        let is_full = cycle.len() as u128 == case.parameters[2];
        assert_eq!(period.explanation.contains("conditions hold"), is_full, "{case:?}");
    }
}

#[test]
fn published_periods() {
    let cases = [
        (lcg([23, 0, 100_000_001], 1), "5882352"),
        (lcg(RANDU, 1), "536870912"),
        (seeded(Algorithm::Minstd0), "2147483646"),
        (seeded(Algorithm::Npb), "17592186044416"),
        (seeded(Algorithm::Pcg64), "340282366920938463463374607431768211456"),
        (seeded(Algorithm::Mrg32k3a), "3138500310241109354368945108483880589370355473753018713806"),
    ];
    for (rng, period) in cases {
        assert_eq!(native(&rng).period().values.to_string(), period);
    }
}

#[test]
fn moduli_that_are_hard_to_factor() {
    let (p, q) = (4_294_967_291, 4_294_967_279);
    let period = |parameters| native(&lcg(parameters, 1)).period().steps.to_u128().unwrap();
    assert_eq!(period([1, 1, p * q]), p * q);
    assert_eq!(period([p * q - 1, 0, p * q]), 2);
    assert_eq!(period([p + 1, 0, p * p]), p);
    assert_eq!(period([2, 0, (1 << 64) - 1]), 64);
}

#[test]
fn the_longest_tail() {
    let period = native(&Lcg::with_power_of_two(2, 0, 128).unwrap().seed(1)).period();
    assert_eq!((period.steps.to_u128(), period.tail), (Some(1), 128));
}

#[test]
fn the_explanation_names_the_cause() {
    let cases = [
        ([5, 2, 16], 1, "fail: c and m share the factor 2."),
        ([3, 1, 10], 1, "fail: the prime 5 divides m but not a - 1."),
        ([3, 1, 16], 1, "fail: 4 divides m but not a - 1."),
        ([2, 0, 7], 1, "3, where a better multiplier would reach 6."),
        ([6, 0, 15], 1, "they share 3."),
        (RANDU, 1, "2^29, the most that this modulus allows."),
        (RANDU, 2, "This seed shares a factor with m, so gets less."),
    ];
    for (parameters, state, ending) in cases {
        let explanation = native(&lcg(parameters, state)).period().explanation;
        assert!(explanation.ends_with(ending), "{explanation}");
    }
}

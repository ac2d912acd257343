//! `Sum` and the other results that merge.

use parlcg::{IntegerSum, Merge, Sum, SumError};
use parlcg_tests::reference::exact_sum;
use parlcg_tests::{cpu_paths, totals};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::chance::Chance;

fn total(terms: &[f64]) -> Result<f64, SumError> {
    terms.iter().copied().sum::<Sum>().value()
}

#[track_caller]
fn assert_exact(terms: &[f64]) {
    let exact = exact_sum(terms);
    let expected = if exact.is_finite() { Ok(exact.to_bits()) } else { Err(SumError::Overflow) };
    assert_eq!(total(terms).map(f64::to_bits), expected, "{terms:?}");
}

/// Terms of either sign whose exponents lie within `spread` of each other, anywhere in the range.
fn terms(chance: &mut Chance, count: usize, spread: u64) -> Vec<f64> {
    let lowest = chance.up_to((2_046 - spread).into()) as u64;
    let term = |_| {
        let exponent = chance.0.random_range(lowest..=lowest + spread);
        // Short significands make ties.
        let fraction = (chance.0.random::<u64>() << chance.0.random_range(0..64)) >> 12;
        f64::from_bits(u64::from(chance.0.random::<bool>()) << 63 | exponent << 52 | fraction)
    };
    (0..count).map(term).collect()
}

#[test]
fn it_is_the_nearest_float_to_the_true_sum() {
    let mut chance = Chance::new(60);
    for spread in [0, 2, 55, 130, 2_046] {
        for count in (0..600).map(|round| [1, 2, 3, 50][round % 4]) {
            assert_exact(&terms(&mut chance, count, spread));
        }
    }
}

#[test]
fn it_rounds_ties_to_even_and_sees_the_least_term_beyond_a_tie() {
    let least = f64::from_bits(1);
    for exponent in -1_000..=1_000 {
        let (one, half_ulp) = (2f64.powi(exponent), 2f64.powi(exponent) * f64::EPSILON / 2.0);
        assert_eq!(total(&[one, half_ulp]), Ok(one));
        assert_eq!(total(&[one, half_ulp, least]), Ok(one.next_up()));
        assert_eq!(total(&[-one.next_up(), -half_ulp]), Ok(-one.next_up().next_up()));
        assert_eq!(total(&[-one.next_up(), -half_ulp, least]), Ok(-one.next_up()));
    }
}

#[test]
fn it_cancels_to_positive_zero() {
    for terms in [&[][..], &[-0.0], &[1e300, -1e300], &[0.1, 1e-320, -0.1, -1e-320]] {
        assert_eq!(total(terms).map(f64::to_bits), Ok(0));
    }
}

#[test]
fn it_is_the_same_in_any_order_and_grouping() {
    let mut chance = Chance::new(61);
    for _ in 0..20 {
        let mut terms: Vec<_> = terms(&mut chance, 2_000, 90).iter().map(|x| x / 4e3).collect();
        let expected = Ok(exact_sum(&terms));
        terms.shuffle(&mut chance.0);
        let groups = terms.chunks(chance.0.random_range(1..500));
        let merged: Sum = groups.map(|group| group.iter().copied().sum::<Sum>()).rev().sum();
        assert_eq!((merged.value(), merged.terms()), (expected, 2_000));
        assert_eq!(terms.par_iter().copied().sum::<Sum>().value(), expected);
    }
}

#[test]
fn only_the_final_sum_can_overflow() {
    let (max, half_ulp) = (f64::MAX, 2f64.powi(970));
    assert_eq!(total(&[max, max, max, -max, -max]), Ok(max));
    assert_eq!(total(&[max, half_ulp.next_down()]), Ok(max));
    for terms in [&[max, half_ulp][..], &[max, max], &[-max, -max], &[max; 100_000]] {
        assert_eq!(total(terms), Err(SumError::Overflow));
    }
}

#[test]
fn too_many_terms_are_reported_and_never_wrap() {
    for term in [1.5f64.next_up(), -f64::from_bits(u64::MAX >> 3), f64::MAX] {
        let (mut sum, mut exact) = ([term].into_iter().sum::<Sum>(), term);
        for doublings in 1..200 {
            sum.merge(&sum.clone());
            exact *= 2.0;
            let fits = doublings < 62 && exact.is_finite();
            assert_eq!(sum.value(), if fits { Ok(exact) } else { Err(SumError::Overflow) });
        }
    }
}

#[test]
fn a_term_that_is_not_finite_is_reported_after_any_merge() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let mut sum: Sum = [1.0].into_iter().sum();
        sum.merge(&[bad, -bad].into_iter().sum());
        sum += 2.0;
        assert_eq!(sum.value(), Err(SumError::NonFiniteTerm));
    }
}

#[test]
fn tuples_and_arrays_merge_by_element() {
    let part = |x: f64, n: u64| ([x].into_iter().sum::<Sum>(), [n, 2 * n], 1usize);
    let mut merged = part(0.5, 1);
    merged.merge(&part(2.0, 10));
    assert_eq!((merged.0.value(), merged.1, merged.2), (Ok(2.5), [11, 22], 2));
}

#[test]
#[should_panic = "overflowed"]
fn a_merged_count_does_not_wrap() {
    let mut count = u32::MAX;
    count.merge(&1);
}

#[test]
fn the_total_of_a_slice_is_exact_on_any_path_and_threads() {
    for (cpu, threads) in cpu_paths().zip([3, 1, 7]) {
        let cpu = cpu.with_threads(threads).unwrap();
        totals::floats_add_exactly(&cpu);
        totals::integers_add_exactly(&cpu);
        totals::extreme_terms_are_kept_or_reported(&cpu);
    }
}

#[test]
fn a_sum_of_integers_is_the_same_in_any_order_even_if_it_overflows() {
    let mut chance = Chance::new(62);
    for _ in 0..200 {
        let mut terms: [i64; 6] = chance.0.random();
        let exact: i128 = terms.iter().copied().map(i128::from).sum();
        let expected = i64::try_from(exact).map_err(|_| SumError::IntegerOverflow);
        for width in 1..=6 {
            terms.shuffle(&mut chance.0);
            let parts = terms.chunks(width).map(|part| part.iter().copied().sum::<IntegerSum>());
            let sum: IntegerSum = parts.sum();
            assert_eq!((sum.value(), sum.terms()), (expected, 6));
        }
    }
}

#[test]
fn a_sum_of_integers_is_saved_while_out_of_range_and_never_wraps() {
    let mut sum = IntegerSum::new();
    sum -= i64::MIN;
    let mut loaded: IntegerSum =
        serde_json::from_value(serde_json::to_value(sum).unwrap()).unwrap();
    loaded += -1;
    assert_eq!((loaded.value(), loaded.terms()), (Ok(i64::MAX), 2));
    for _ in 0..200 {
        assert_eq!(sum.value(), Err(SumError::IntegerOverflow));
        sum.merge(&sum.clone());
    }
}

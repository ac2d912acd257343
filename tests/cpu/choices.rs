//! The edges of weighted choice, and how evenly permutations are spread.

use std::collections::HashMap;

use parlcg::check::Usage;
use parlcg::prelude::*;
use parlcg::{Categorical, Devices, Key, Lcg, Permutation, Stream, Weights};
use parlcg_tests::{Subject, assert_refused, assert_same, cpu_paths, jobs, reference, serial};
use statrs::distribution::{ChiSquared, ContinuousCDF};

fn choose(weights: &[f64], word: u64) -> u64 {
    let mut constant = Lcg::with_power_of_two(1, 0, 64).unwrap().seed(word.into());
    assert_eq!(constant.next_u64(), word);
    constant.draw(&Weights::new(weights).unwrap().categorical())
}

#[test]
fn a_weight_of_zero_is_never_chosen() {
    assert_eq!(choose(&[[0.1; 10].as_slice(), &[0.0]].concat(), u64::MAX), 9);
    assert_eq!(choose(&[0.0, 1.0], 1), 1);
    assert_eq!(choose(&[f64::MAX, f64::MAX, 0.0], u64::MAX), 1);
    assert_eq!(choose(&[5e-324, 0.0, 5e-324], 1 << 63), 2);
}

#[test]
fn the_guide_changes_no_choice() {
    for count in [1, 2, 3, 7, 100] {
        let weights = Vec::from_iter((1..=count).map(|k| 0.5f64.powi(k % 40) * f64::from(k % 4)));
        let ranges = 2 * count as u128;
        let starts = (0..=ranges).map(|it| ((it << 32).div_ceil(ranges) << 32) as u64);
        for word in starts.flat_map(|it| [it.wrapping_sub(1), it | 1]) {
            assert_eq!(choose(&weights, word), reference::categorical(word, &weights), "{count}");
        }
    }
}

#[test]
fn many_weights_take_little_memory() {
    let weights = Vec::from_iter((0..20_001).map(|k| f64::from(k * k % 7)));
    let (table, mut words) = (Weights::new(&weights).unwrap(), Subject::mmix(1).rng);
    assert!(size_of_val(table.table()) <= 16 * weights.len());
    let stream = Stream::new(words.clone(), table.categorical::<u32>());
    let expected = (0..300).map(|_| reference::categorical(words.next_u64(), &weights));
    assert_same(&serial(&stream, 0, 300), &Vec::from_iter(expected), "a coarse guide");
}

#[test]
fn bad_weights_are_refused() {
    assert_refused(Weights::new(&[]), "at least one weight");
    assert_refused(Weights::new(&[0.0, -0.0]), "at least one weight");
    for bad in [-1e-300, f64::NAN, f64::INFINITY] {
        assert_refused(Weights::new(&[1.0, 2.0, bad]), "weight 2 is");
    }
}

#[test]
fn a_copy_of_the_table_is_the_same_distribution() {
    let (weights, rng) = (Weights::new(&[1.0, 5.0, 2.0]).unwrap(), Subject::mmix(1).rng);
    let (copy, mut words) = (weights.table().to_vec(), rng.clone());
    let expected = (0..999).map(|_| reference::categorical(words.next_u64(), &[1.0, 5.0, 2.0]));
    let stream = Stream::new(rng, Categorical::<u32>::from_table(&copy));
    assert_same(&serial(&stream, 0, 999), &Vec::from_iter(expected), "a copy");
}

#[test]
fn permutations_are_the_same_on_every_instruction_set() {
    let layouts = Vec::from_iter(cpu_paths().map(Devices::from));
    jobs::permutations_equal_the_reference(&layouts);
    jobs::each_item_gets_a_new_permutation(&layouts);
}

#[test]
fn every_path_chooses_by_rows_of_weights() {
    jobs::each_value_has_its_own_row_of_weights(&Vec::from_iter(cpu_paths().map(Devices::from)));
}

#[test]
fn a_permutation_has_each_number_once() {
    for n in (0..300).chain([65_536, 65_537]) {
        let stream = Stream::<u64>::permutation(Key::new(1).item(n), n).unwrap();
        let mut all = serial(&stream, 0, stream.count(..).unwrap() as usize);
        let single = Permutation::new(n, &mut Key::new(1).item(n)).unwrap();
        assert!((0..n).map(|it| single.at(it)).eq(all.iter().copied()));
        all.sort_unstable();
        assert!(all.into_iter().eq(0..n), "{n}");
    }
    assert_refused(Permutation::new((1 << 63) + 1, &mut Key::new(1).item(0)), "n is");
    assert_refused(Stream::<i32>::permutation(Key::new(1).item(0), (1 << 31) + 1), "wider type");
}

/// Panics unless `outcome` takes its `kinds` of values equally often, over many permutations of `n`.
fn assert_even(n: u64, trials: u64, kinds: u64, outcome: impl Fn(&Permutation) -> u64) {
    let (key, mut counts) = (Key::new(14).child(n), HashMap::new());
    for trial in 0..trials {
        *counts
            .entry(outcome(&Permutation::new(n, &mut key.item(trial)).unwrap()))
            .or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len() as u64, kinds, "n = {n}");
    let expected = trials as f64 / kinds as f64;
    let statistic: f64 = counts.values().map(|it: &f64| (it - expected).powi(2) / expected).sum();
    let chance = ChiSquared::new((kinds - 1) as f64).unwrap().sf(statistic);
    assert!(chance > 1e-4, "n = {n}: χ² has a chance of {chance:e}");
}

#[test]
fn all_orders_are_equally_likely() {
    for n in 2..=7 {
        let order = |it: &Permutation| (0..n).fold(0, |code, index| code * n + it.at(index));
        assert_even(n, 200_000, (1..=n).product(), order);
    }
}

#[test]
fn odd_and_even_permutations_are_equally_likely() {
    for n in [8, 15, 16, 17, 64, 100] {
        assert_even(n, 4_000, 2, |it| {
            let all = Vec::from_iter((0..n).map(|index| it.at(index)));
            let inversions =
                |at: usize| all[..at].iter().filter(|&&it| it > all[at]).count() as u64;
            (0..all.len()).map(inversions).sum::<u64>() % 2
        });
    }
}

/// Too few rounds would show in neighbours within a row or a column of the rectangle.
#[test]
fn neighbours_part() {
    for (n, other) in [(40, 1), (40, 8), (64, 1), (64, 8)] {
        assert_even(n, 200_000, n * (n - 1), |it| it.at(0) * n + it.at(other));
    }
    for (n, other) in [(1 << 40, 1), (1 << 40, 1 << 20), (1 << 63, 1), (1 << 63, 1 << 32)] {
        let gap = |it: &Permutation| it.at(0).wrapping_sub(it.at(other)) % n;
        assert_even(n, 100_000, 1_024, |it| gap(it) % 32 * 32 + gap(it) / (n / 32));
    }
}

#[test]
fn a_permutation_uses_only_two_words_of_its_generator() {
    let short = Subject::binary(25_173, 13_849, 16, 42).rng;
    let stream = Stream::<u64>::permutation(short, 1 << 40).unwrap();
    assert!(Usage::new(&stream).with_count(Some(1 << 40)).warnings().is_empty());
}

//! `--dist` with whole numbers, infinite bounds and counts.

use parlcg::prelude::*;
use parlcg::{Binomial, Pcg64Dxsm, Permutation, TruncatedNormal};

use crate::lab::Lab;

#[test]
fn a_count_of_trials_keeps_every_digit() {
    let binomial = Binomial::<i64>::new((1 << 62) + 1, 0.9999).unwrap();
    let printed = Lab::new().ok("lcg-gen -s 7 -n 1 --dist binomial:2^62+1,0.9999");
    assert_eq!(printed.trim().parse(), Ok(Pcg64Dxsm::seed_from_u64(7).draw(&binomial)));
}

#[test]
fn a_bound_may_be_infinite() {
    let tail = TruncatedNormal::new(f64::NEG_INFINITY, -6.0, 0.0, 1.0).unwrap();
    let printed = Lab::new().ok("lcg-gen -s 7 -n 1 --dist truncated-normal:-inf,-6");
    assert_eq!(printed.trim().parse(), Ok(Pcg64Dxsm::seed_from_u64(7).draw(&tail)));
}

#[test]
fn records_describe_their_files() {
    let lab = Lab::new();
    for dist in [
        "truncated-normal:6,inf",
        "binomial:1e3,0.3 -t u32",
        "gamma:0.5 -t f32",
        "categorical:1,0,2.5",
        "permutation:2^40",
    ] {
        lab.ok(&format!("lcg-gen -n 999 --dist {dist} -o a.bin; lcg-gen verify a.bin"));
        assert_eq!(lab.json("cat a.bin.json")["version"], 2, "{dist}");
    }
}

#[test]
fn mistakes_are_named() {
    let lab = Lab::new();
    lab.run("lcg-gen --dist binomial:2.5,0.3").fails(2, "2.5");
    lab.run("lcg-gen --dist poisson:3e9 -t i32").fails(2, "choose a wider type");
    lab.run("lcg-gen --dist gamma").fails(2, "gamma:SHAPE[,SCALE]");
    lab.run("lcg-gen --dist categorical:1,-2").fails(2, "weight 1 is -2");
    lab.run("lcg-gen --dist categorical").fails(2, "at least one weight");
    lab.run("lcg-gen --dist permutation:5 -n 6").fails(2, "a permutation of 5 has no index 5");
}

#[test]
fn a_permutation_is_whole_by_default_and_can_be_sharded() {
    let (lab, deck) = (Lab::new(), Permutation::new(52, &mut Pcg64Dxsm::seed_from_u64(7)).unwrap());
    let expected: String = (0..52).map(|it| format!("{}\n", deck.at(it))).collect();
    assert_eq!(lab.ok("lcg-gen -s 7 --dist permutation:52"), expected);
    assert_eq!(lab.ok("lcg-gen -s 7 --dist permutation:52 -n inf"), expected);
    let shards = "for i in 0 1 2; do lcg-gen -s 7 --dist permutation:52 --shard $i/3; done";
    assert_eq!(lab.ok(shards), expected);
    lab.ok("lcg-gen -s 7 --dist permutation:52 >a.txt; lcg-gen verify -s 7 --dist permutation:52 a.txt");
    lab.ok("lcg-gen verify --dist permutation:1e5 --devices 1 --devices 3");
    assert_eq!(lab.json("lcg-gen stats --dist permutation:1001 --json")["mean"], 500.0);
}

#[test]
fn a_record_beyond_its_limit_is_refused_before_anything_is_written() {
    let (lab, weights) = (Lab::new(), vec!["0.125"; 12_000].join(","));
    lab.run(&format!("lcg-gen --dist categorical:{weights} -o a.bin")).fails(2, "beyond its limit");
    assert_eq!(lab.ok("ls"), "");
}

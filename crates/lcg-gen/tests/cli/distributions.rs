//! `--dist` with whole numbers, infinite bounds and counts.

use parlcg::prelude::*;
use parlcg::{Binomial, Pcg64Dxsm, TruncatedNormal};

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
    for dist in ["truncated-normal:6,inf", "binomial:1e3,0.3 -t u32", "gamma:0.5 -t f32"] {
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
}

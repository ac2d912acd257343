//! `math` and directions, against mpmath and C's library.

use std::collections::BTreeMap;

use parlcg::prelude::*;
use parlcg::{Checksum, Float, Key, Merge, math};
use parlcg_core::internal::{Word, direction};
use parlcg_tests::functions::{FUNCTIONS, arrays_give_what_numbers_do, special_numbers};
use parlcg_tests::{bits, cpu_paths};

const EXACT: &str = include_str!("../data/functions.txt");
const PINNED: &str = include_str!("../data/function_checksums.txt");

fn result<F: Float>(name: &str, [x, y]: [u64; 2]) -> F {
    if let Some(function) = FUNCTIONS.iter().find(|it| format!("{it:?}").eq_ignore_ascii_case(name))
    {
        return function.of(F::from_word(Word::from_low(x)), F::from_word(Word::from_low(y)));
    }
    let (axis, mut words) = (name[6..].parse::<usize>().unwrap(), [x, y].into_iter());
    match &name[..6] {
        "circle" => direction::<F, 2>(|| y)[axis],
        _ => direction::<F, 3>(|| words.next().unwrap())[axis],
    }
}

/// Checks a line's result, and returns its checksum.
fn check<F: Float>(index: usize, name: &str, [x, y, nearest]: [u64; 3], offset: f64) -> Checksum {
    let found = result::<F>(name, [x, y]);
    let size = |bits: u64| (bits & u64::MAX >> (65 - F::Bits::BITS)) as i64;
    let is_negative = size(nearest) as u64 != nearest;
    let error = (size(bits(found) as u64) - size(nearest)) as f64
        - if is_negative { -offset } else { offset };
    let allowed = if name.starts_with("sphere") {
        4.0
    } else if name.starts_with("circle") {
        3.0
    } else {
        2.0
    };
    assert!(error.abs() < allowed, "{name}({x:x}, {y:x}) is off by {error}");
    assert_eq!(found.to_f64().is_sign_negative(), is_negative, "{name}({x:x}, {y:x})");
    Checksum::of_value(index as u128, found)
}

/// Each checksum is that of the results of the lines with a name and type, by their order.
#[test]
fn results_are_near_mpmaths_and_are_those_pinned() {
    let mut found = BTreeMap::<String, (usize, Checksum)>::new();
    for line in EXACT.lines().filter(|it| !it.starts_with('#')) {
        let [name, of, x, y, nearest, offset] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let numbers = [x, y, nearest].map(|it| u64::from_str_radix(it, 16).unwrap());
        let (count, checksum) = found.entry(format!("{name} {of}")).or_default();
        let check = if of == "f32" { check::<f32> } else { check::<f64> };
        checksum.merge(&check(*count, name, numbers, offset.parse().unwrap()));
        *count += 1;
    }
    let lines: String =
        found.iter().map(|(name, (_, checksum))| format!("{name} {checksum}\n")).collect();
    assert!(lines == PINNED, "the results have changed:\n{lines}");
}

/// Any result that C's function gives as 0, 1, infinite or NaN is fixed by its standard.
#[test]
fn special_arguments_give_cs_results() {
    fn check<F: Float>() {
        for (x, y) in special_numbers::<F>()
            .into_iter()
            .flat_map(|x| special_numbers::<F>().into_iter().map(move |y| (x, y)))
        {
            // C need not take a signalling NaN for a quiet one.
            let [a, b] = [x, y].map(|it| if it.to_f64().is_nan() { f64::NAN } else { it.to_f64() });
            for (function, wide) in
                FUNCTIONS.into_iter().zip([a.exp(), a.ln(), a.sin(), a.cos(), a.powf(b)])
            {
                let expected = F::from_f64(if wide.is_nan() { f64::NAN } else { wide });
                let is_fixed =
                    !expected.to_f64().is_finite() || [0.0, 1.0].contains(&expected.to_f64().abs());
                let distance = bits(function.of(x, y)).abs_diff(bits(expected));
                assert!(distance <= if is_fixed { 0 } else { 2 }, "{function:?}({x:?}, {y:?})");
            }
        }
    }
    check::<f32>();
    check::<f64>();
}

#[test]
fn a_power_that_is_a_float_is_exact() {
    for base in 2..3_000u128 {
        for (power, exponent) in (1..).map_while(|it| base.checked_pow(it)).zip(1..) {
            if power as f64 as u128 == power {
                assert_eq!(math::pow(base as f64, exponent.into()), power as f64);
            }
            if power as f32 as u128 == power {
                assert_eq!(math::pow(base as f32, exponent as f32), power as f32);
            }
        }
        assert_eq!(math::pow((base * base) as f64, 0.5), base as f64);
    }
    let mut power = 5e-324;
    for exponent in -1074..1024 {
        assert_eq!(math::pow(2.0, f64::from(exponent)), power);
        power *= 2.0;
    }
}

#[test]
fn a_direction_takes_a_step_for_each_angle() {
    let (mut rng, mut words) = (Key::new(1).item(5), Key::new(1).item(5));
    let [height, turn, next] = [(); 3].map(|()| words.next_u64());
    assert_eq!(rng.direction::<f32, 3>()[1], result::<f32>("sphere1", [height, turn]));
    assert_eq!(rng.direction::<f64, 2>()[0], result::<f64>("circle0", [0, next]));
    assert_eq!(rng, words);
}

#[test]
fn arrays_give_what_numbers_do_with_every_set_of_instructions() {
    cpu_paths().for_each(|cpu| arrays_give_what_numbers_do(&cpu.into(), 70_000));
}

//! Seeding a generator and moving it about.

use num_bigint::BigInt;
use parlcg::{Algorithm, AnyGenerator, Lcg, ParameterError, prelude::*};
use parlcg_tests::Subject;

use crate::chance::Chance;

fn jumped(rng: &AnyGenerator, steps: u128) -> AnyGenerator {
    let mut rng = rng.clone();
    rng.jump_steps(steps);
    rng
}

#[test]
fn seeding_equals_the_reference() {
    let mut chance = Chance::new(1);
    let check = |subject: Subject| {
        assert_eq!(*subject.rng.state(), subject.reference.state(), "{}", subject.name());
    };
    for algorithm in Algorithm::NAMED {
        let edges = [0, 1, (1 << 31) - 1, 1 << 32, 1 << 48, 1 << 63, u64::MAX.into()];
        for seed in edges.into_iter().chain((0..50).map(|_| chance.of_any_size(64))) {
            check(Subject::named(algorithm.name(), seed));
        }
    }
    for _ in 0..50 {
        let (long, negative) = (chance.of_any_size(128), -1 - chance.of_any_size(63) as i64);
        for name in ["pcg64dxsm", "pcg64"] {
            check(Subject::named(name, long));
        }
        for name in ["mrg32k3a", "rand48", "java", "mcnp", "mcnp48", "openmc"] {
            check(Subject::named(name, negative));
        }
        check(Subject::modular(23, 0, 100_000_001, long));
        check(Subject::binary(5, 0, 3, long));
    }
}

#[test]
fn a_state_leads_back_to_its_generator() {
    for Subject { rng, .. } in Chance::new(2).subjects() {
        let rng = jumped(&rng, 12_345);
        assert_eq!(rng.algorithm().at_state(&rng.state()), Ok(rng));
    }
}

#[test]
fn a_jump_equals_stepping() {
    for subject in Chance::new(3).subjects() {
        let (mut stepped, mut reference) = (subject.rng.clone(), subject.reference.clone());
        for steps in 0..140 {
            assert_eq!(jumped(&subject.rng, steps), stepped, "{} by {steps}", subject.name());
            assert_eq!(*stepped.state(), reference.state(), "{} by {steps}", subject.name());
            stepped.next_native();
            reference.step();
        }
    }
}

#[test]
fn a_far_jump_equals_the_matrix_power() {
    let mut chance = Chance::new(4);
    for subject in chance.subjects() {
        for steps in [1 << 64, u128::MAX, chance.of_any_size(128)] {
            let far = subject.clone().jumped(steps);
            assert_eq!(*far.rng.state(), far.reference.state(), "{} by {steps}", far.name());
        }
    }
}

#[test]
fn jumps_compose() {
    let mut chance = Chance::new(5);
    for Subject { rng, .. } in chance.subjects() {
        for _ in 0..20 {
            let (first, second) = (chance.of_any_size(127), chance.of_any_size(127));
            assert_eq!(jumped(&jumped(&rng, first), second), jumped(&rng, first + second));
        }
    }
}

#[test]
fn a_jump_back_undoes_a_jump_exactly_if_the_multiplier_has_an_inverse() {
    let mut chance = Chance::new(6);
    for Subject { rng, .. } in chance.subjects() {
        let reversible = rng.parameters().is_none_or(|lcg| {
            let m = BigInt::from(lcg.largest_state()) + 1;
            BigInt::from(lcg.multiplier()).modinv(&m).is_some()
        });
        for steps in [0, 1, u128::MAX, chance.of_any_size(128)] {
            let there = jumped(&rng, steps);
            let mut back = there.clone();
            let expected = match reversible {
                true => (Ok(()), &rng),
                false => (Err(ParameterError::Irreversible), &there),
            };
            assert_eq!((back.jump_back_steps(steps), &back), expected);
        }
    }
}

#[test]
fn distance_is_the_fewest_steps_for_every_lcg_modulo_32() {
    for (a, c, x) in (0..1 << 15).map(|n| (n >> 10, n >> 5 & 31, n & 31)) {
        let lcg = Algorithm::Lcg(Lcg::new(a, c, 32).unwrap());
        let orbit: Vec<u128> =
            std::iter::successors(Some(x), |x| Some((a * x + c) % 32)).take(32).collect();
        let target = (a * 7 + c * 11 + x * x) % 32;
        let fewest = orbit.iter().position(|&state| state == target).map(|steps| steps as u128);
        let found = lcg.at_state(&[x]).unwrap().distance(&lcg.at_state(&[target]).unwrap());
        assert_eq!(found, fewest.ok_or(ParameterError::Unreachable), "{lcg}, {x} to {target}");
    }
}

#[test]
fn distance_measures_a_jump() {
    let mut chance = Chance::new(7);
    for Subject { rng, .. } in chance.subjects() {
        let steps = chance.of_any_size(128);
        let target = jumped(&rng, steps);
        let Some(lcg) = rng.parameters().filter(Lcg::modulus_is_power_of_two) else {
            assert_eq!(rng.distance(&target), Err(ParameterError::DistanceNeedsPowerOfTwo));
            continue;
        };
        let distance = rng.distance(&target).unwrap();
        assert_eq!(jumped(&rng, distance), target);
        if lcg.multiplier() % 4 == 1 && lcg.increment() % 2 == 1 {
            assert_eq!(distance, steps & lcg.largest_state(), "{lcg} has the full period");
        }
    }
}

#[test]
fn there_is_no_distance_between_different_sequences() {
    let pcg = |stream| Algorithm::Pcg64.seed_pcg_stream(1, stream).unwrap();
    assert_eq!(pcg(1).distance(&pcg(2)), Err(ParameterError::Unreachable));
    let [java, rand48] = ["java", "rand48"].map(|name| Subject::named(name, 1).rng);
    assert_eq!(java.distance(&rand48), Err(ParameterError::Unreachable));
}

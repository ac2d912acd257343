//! Saving and loading through serde.

use parlcg::{
    Algorithm, AnyGenerator, Java, Merge, Rand48, Substream, Substreams, Sum, prelude::*,
};
use parlcg_tests::{Subject, assert_refused};
use serde_json::{Value as Json, from_value, json, to_value};

use crate::chance::Chance;
use crate::draws::for_each_generator_type;

#[test]
fn any_generator_resumes_where_it_was_saved() {
    for subject in Chance::new(80).subjects() {
        let rng = subject.jumped(1_001).rng;
        assert_eq!(from_value::<AnyGenerator>(to_value(&rng).unwrap()).unwrap(), rng);
    }
}

#[test]
fn a_generators_own_type_has_the_same_saved_form() {
    fn check<G>(algorithm: Algorithm)
    where
        G: Generator + SeedableRng + serde::Serialize + serde::de::DeserializeOwned,
    {
        let (rng, saved) = (G::seed_from_u64(9), to_value(algorithm.seed(9).unwrap()).unwrap());
        assert_eq!(to_value(&rng).unwrap(), saved);
        assert_eq!(from_value::<G>(saved).unwrap(), rng);
    }
    for_each_generator_type!(check);
}

#[test]
fn a_substream_remembers_how_far_it_has_run() {
    let mut substream = Substreams::new(&Java::seed_from_u64(1), 3).unwrap().get(7);
    substream.next_u64();
    let mut loaded: Substream<Java> = from_value(to_value(&substream).unwrap()).unwrap();
    assert!(!loaded.overran());
    assert_eq!(loaded.next_u64(), substream.next_u64());
    assert!(loaded.overran());
}

#[test]
fn a_sum_travels_with_every_digit() {
    for terms in [[1e300, -1e-300], [f64::NAN, 1.0], [-f64::MAX, -f64::MAX]] {
        let mut sum: Sum = terms.into_iter().sum();
        let mut loaded: Sum = from_value(to_value(sum).unwrap()).unwrap();
        let rest = [-terms[0]].into_iter().sum();
        sum.merge(&rest);
        loaded.merge(&rest);
        assert_eq!((loaded.value(), loaded.terms()), (sum.value(), 3));
    }
}

/// `data/saved-v1.json` stands for users' files: never edit it.
fn frozen(key: &str) -> Json {
    serde_json::from_str::<Json>(include_str!("../data/saved-v1.json")).unwrap()[key].take()
}

#[test]
fn what_the_first_release_saved_still_loads() {
    let loaded: Vec<AnyGenerator> = from_value(frozen("generators")).unwrap();
    assert_eq!(loaded.len(), 23);
    for mut rng in loaded {
        let same = |subject: &Subject| subject.rng.algorithm() == rng.algorithm();
        let mut subject = Subject::all().into_iter().find(same).unwrap().jumped(1_000);
        assert_eq!(rng.next_native(), subject.reference.native(), "{}", subject.name());
    }

    let mut substream: Substream<Rand48> = from_value(frozen("substream")).unwrap();
    assert_eq!(substream.steps_taken(), 2);
    assert_eq!(substream.next_u64(), Subject::named("rand48", 42).jumped(7_002).reference.u64());

    let mut sum: Sum = from_value(frozen("sum")).unwrap();
    sum += -1e100;
    assert_eq!((sum.value(), sum.terms()), (Ok(-0.1), 3));
}

#[test]
fn a_damaged_generator_is_refused_with_the_cause() {
    let pcg = to_value(Algorithm::Pcg32.seed(1).unwrap()).unwrap();
    let lcg = to_value(Subject::modular(23, 0, 1_001, 1).rng).unwrap();
    let damages = [
        (&pcg, "/version", json!(2), "upgrade parlcg"),
        (&pcg, "/generator", json!("mt19937"), "mt19937"),
        (&pcg, "/generator", json!("lcg"), "no generator"),
        (&pcg, "/state", json!(["1"]), "2 numbers, not 1"),
        (&pcg, "/state/0", json!("18446744073709551616"), "at most"),
        (&pcg, "/state/0", json!("-1"), "not a number"),
        (&pcg, "/state/1", json!("2"), "must be odd"),
        (&lcg, "/generator", json!("minstd"), "no generator"),
        (&lcg, "/state/0", json!("1001"), "at most 1000"),
        (&lcg, "/lcg/multiplier", json!("1001"), "the multiplier"),
        (&lcg, "/lcg/largest_state", json!("0"), "the modulus"),
        (&lcg, "/lcg/native_bits", json!([5, 1]), "power of two"),
    ];
    for (saved, place, replacement, cause) in damages {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(place).unwrap() = replacement;
        assert_refused(from_value::<AnyGenerator>(damaged), cause);
    }
    assert_refused(from_value::<Java>(pcg), "expected a java generator");
}

#[test]
fn a_damaged_sum_is_refused() {
    let damages = [
        ("/digits", json!(["0"])),
        ("/digits/3", json!(i128::MIN.to_string())),
        ("/terms", json!("0")),
    ];
    for (place, replacement) in damages {
        let mut damaged = frozen("sum");
        *damaged.pointer_mut(place).unwrap() = replacement;
        assert_refused(from_value::<Sum>(damaged), "damaged");
    }
}

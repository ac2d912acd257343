//! Our generators inside other crates.

use parlcg::{Algorithm, Substreams, prelude::*};
use parlcg_tests::Subject;
use rand::RngExt;
use rand::seq::SliceRandom;
use statrs::distribution::ContinuousCDF;

use crate::chance::Chance;
use crate::draws::for_each_generator_type;

/// Mixes calls of every kind, so that a kept or wasted half would show.
fn transcript(mut rng: impl Rng) -> Vec<u64> {
    let mut said = Vec::new();
    for length in 0..20 {
        let mut bytes = vec![0; length];
        rng.fill_bytes(&mut bytes);
        said.extend(bytes.into_iter().map(u64::from));
        said.extend([rng.next_u32().into(), rng.next_u64(), rng.random_range(0..1_000)]);
    }
    said
}

/// A Kolmogorov-Smirnov test, which a true sample fails once in a million times.
fn assert_follows(law: &impl ContinuousCDF<f64, f64>, draw: impl FnMut() -> f64) {
    let mut sample: Vec<f64> = std::iter::repeat_with(draw).take(10_000).collect();
    sample.sort_by(f64::total_cmp);
    let gap = |(rank, &x): (usize, &f64)| (law.cdf(x) - rank as f64 / 1e4).abs();
    let widest = sample.iter().enumerate().map(gap).fold(0.0, f64::max);
    assert!(widest < 0.027, "the distributions are {widest} apart");
}

#[test]
fn the_pcg_generators_agree_with_rand_pcg() {
    macro_rules! check {
        ($($name:ident)+) => {$({
            use {parlcg::$name as Ours, rand_pcg::$name as Theirs};

            let mut chance = Chance::new(70);
            for _ in 0..20 {
                let (seed, stream, short, bytes) = chance.0.random();
                let (mut ours, mut theirs) = (Ours::new(seed, stream), Theirs::new(seed, stream));
                assert_eq!(transcript(&mut ours), transcript(&mut theirs));
                ours.jump_steps(seed as _);
                theirs.advance(seed);
                assert_eq!(transcript(ours), transcript(theirs));
                let ours = Ours::rand_pcg_seed_from_u64(short);
                assert_eq!(transcript(ours), transcript(Theirs::seed_from_u64(short)));
                let ours = Ours::from_seed(bytes);
                assert_eq!(transcript(ours), transcript(Theirs::from_seed(bytes)));
            }
        })+};
    }
    check!(Pcg32 Pcg64 Pcg64Dxsm);
}

#[test]
fn rand_distr_and_statrs_draw_from_every_generator() {
    let (gamma, beta) =
        (rand_distr::Gamma::new(2.5, 2.0), statrs::distribution::Beta::new(2.0, 5.0));
    let (gamma, beta) = (gamma.unwrap(), beta.unwrap());
    let gamma_law = statrs::distribution::Gamma::new(2.5, 0.5).unwrap();
    for algorithm in Algorithm::NAMED {
        let mut rng = algorithm.seed(12_345).unwrap();
        assert_follows(&gamma_law, || rng.sample(gamma));
        assert_follows(&beta, || rng.sample(beta));
    }
}

#[test]
fn our_distributions_follow_their_laws() {
    use statrs::distribution::{Exp, Normal, Uniform};

    for algorithm in Algorithm::NAMED {
        let mut rng = algorithm.seed(12_345).unwrap();
        let (normal, exponential) = (parlcg::Normal::new(3.0, 2.0), parlcg::Exponential::new(4f32));
        assert_follows(&Normal::new(3.0, 2.0).unwrap(), || rng.draw(&normal.unwrap()));
        assert_follows(&Exp::new(4.0).unwrap(), || rng.draw(&exponential.unwrap()).into());
        let integers = parlcg::Uniform::new(-1_000_000, 500_000).unwrap();
        assert_follows(&Uniform::new(-1e6, 5e5).unwrap(), || f64::from(rng.draw(&integers)));
    }
}

#[test]
fn a_substream_shuffles_as_its_generator_does_and_counts_the_steps() {
    let mut rng = Subject::named("java", 5).rng;
    let mut substream = Substreams::new(&rng, 10).unwrap().get(0);
    let (start, mut decks) = (rng.clone(), [(); 2].map(|()| (0..52).collect::<Vec<_>>()));
    decks[0].shuffle(&mut rng);
    decks[1].shuffle(&mut substream);
    assert!(decks[0] == decks[1] && !decks[0].is_sorted());
    assert_eq!(start.distance(&rng), Ok(substream.steps_taken().into()));
}

#[test]
fn rand_09_sees_the_same_generators() {
    fn check<G>(algorithm: Algorithm)
    where
        G: Generator + SeedableRng + rand_09::RngCore + rand_09::SeedableRng,
    {
        let mut old = <G as rand_09::SeedableRng>::seed_from_u64(42);
        let mut new = algorithm.seed(42).unwrap();
        let (mut old_bytes, mut new_bytes) = ([0; 13], [0; 13]);
        rand_09::RngCore::fill_bytes(&mut old, &mut old_bytes);
        new.fill_bytes(&mut new_bytes);
        let found: (u32, u64) = rand_09::Rng::random(&mut old);
        assert_eq!((old_bytes, found), (new_bytes, (new.next_u32(), new.next_u64())));
    }
    for_each_generator_type!(check);
}

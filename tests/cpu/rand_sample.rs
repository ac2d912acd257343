//! Our distributions in `rand`'s `sample`.

use parlcg::prelude::*;
use parlcg::{Distribution, Gamma, Normal, Pcg64Dxsm, Poisson, Standard, Uniform};
use parlcg_tests::{Subject, assert_same};
use rand::RngExt;

fn assert_samples_are_draws<D>(subject: &Subject, distribution: D)
where
    D: Distribution + rand::distr::Distribution<<D as Distribution>::Value>,
{
    let (mut sampled, mut drawn) = (subject.rng.clone(), subject.rng.clone());
    let samples = [(); 50].map(|()| sampled.sample(&distribution));
    assert_same(&samples, &[(); 50].map(|()| drawn.draw(&distribution)), subject.name());
}

#[test]
fn samples_from_our_generators_are_their_draws() {
    for subject in &Subject::all() {
        assert_samples_are_draws(subject, Normal::<f32>::standard());
        assert_samples_are_draws(subject, Gamma::new(0.5f32, 2.0).unwrap());
        assert_samples_are_draws(subject, Poisson::<i64>::new(30.0).unwrap());
        assert_samples_are_draws(subject, Uniform::new(-5i64, 1 << 60).unwrap());
    }
    assert_samples_are_draws(&Subject::named("pcg64", 1), Standard::<f64>::new());
}

#[test]
fn any_generator_of_rand_will_do() {
    let gamma = Gamma::new(2.5, 1.0).unwrap();
    let theirs: Vec<f64> = rand_pcg::Pcg64Dxsm::new(7, 9).sample_iter(gamma).take(50).collect();
    let mut ours = Pcg64Dxsm::new(7, 9);
    assert_same(&theirs, &[(); 50].map(|()| ours.draw(&gamma)), "rand_pcg");
}

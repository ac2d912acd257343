//! NumPy's own values.

use parlcg::{Gpu, NumpyMethod, NumpyRng, Pcg64};
use parlcg_tests::assert_refused;
use parlcg_tests::numpy::Filler;
use stand_in::{Cue, Setup};

use crate::devices;

#[test]
fn fills_of_a_gpus_memory_repeat_numpy() {
    Setup::gpus(1).test(|| Filler::Gpu(&Gpu::open(0).unwrap()).assert_repeats_numpy());
}

#[test]
fn every_layout_repeats_numpy() {
    Setup::gpus(3).test(|| {
        for layout in ["1", "3", "cuda:1,cpu"] {
            Filler::Host(&devices(layout)).assert_repeats_numpy();
        }
    });
}

#[test]
#[ignore = "needs ptxas"]
fn every_module_assembles() {
    let setup = Setup { assembles: true, ..Setup::gpus(1) };
    setup.test(|| Filler::Gpu(&Gpu::open(0).unwrap()).assert_repeats_numpy());
}

fn assert_a_crash_moves_nothing(kernel: usize) {
    Setup::gpus(2).with(Cue::Crash { gpu: 1, kernel }).test(|| {
        let start = NumpyRng::new(Pcg64::new(1, 1)).unwrap();
        let (mut rng, mut out) = (start.clone(), vec![0.0; 600_000]);
        let filled = devices("2").fill_numpy(&mut rng, NumpyMethod::StandardNormal, &mut out);
        assert_refused(filled, "cuda:1");
        assert_eq!(rng, start);
    });
}

#[test]
fn a_crash_while_counting_moves_nothing() {
    assert_a_crash_moves_nothing(0);
}

#[test]
fn a_crash_while_writing_moves_nothing() {
    assert_a_crash_moves_nothing(4);
}

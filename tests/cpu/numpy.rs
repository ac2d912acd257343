//! NumPy's own values, on the CPU. Python's tests compare many more with the installed NumPy.

use parlcg::NumpyMethod::{Exponential, Integers, Normal, StandardNormal, Uniform};
use parlcg::{Cpu, Device, Devices, NumpyRng, Pcg32, Pcg64, Simd};
use parlcg_tests::assert_refused;
use parlcg_tests::numpy::Filler;

#[test]
fn every_instruction_set_and_number_of_threads_repeats_numpy() {
    for simd in Simd::available() {
        for threads in [1, 3] {
            let cpu = Cpu::new().with_simd(simd).unwrap().with_threads(threads).unwrap();
            Filler::Host(&cpu.into()).assert_repeats_numpy();
        }
    }
    Filler::Host(&Devices::new([Device::Cpu; 7]).unwrap()).assert_repeats_numpy();
}

#[test]
fn bad_arguments_are_refused_and_move_nothing() {
    assert_refused(NumpyRng::new(Pcg32::new(1, 1)), "not pcg32");
    let (devices, start) = (Devices::default(), NumpyRng::new(Pcg64::new(1, 1)).unwrap());
    let mut rng = start.clone();
    for (method, reason) in [
        (Normal { loc: 0.0, scale: -1.0 }, "negative"),
        (Normal { loc: f64::NAN, scale: 1.0 }, "finite"),
        (Exponential { scale: f64::INFINITY }, "finite"),
        (Uniform { low: 1.0, high: 0.0 }, "forwards"),
        (Integers { low: 0, high: 9 }, "gives no f64"),
    ] {
        assert_refused(devices.fill_numpy(&mut rng, method, &mut [0.0]), reason);
    }
    assert_refused(devices.fill_numpy(&mut rng, StandardNormal, &mut [0f32]), "gives no f32");
    for (low, high) in [(5, 5), (-1, 5), (0, (1 << 32) + 1), (i128::MIN, i128::MAX)] {
        assert_refused(devices.fill_numpy(&mut rng, Integers { low, high }, &mut [0u32]), "u32");
    }
    assert_eq!(rng, start);
}

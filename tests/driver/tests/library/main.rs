//! The library on several stand-in GPUs. The command's tests are in `crates/lcg-gen/tests/driver`.
#![cfg(target_os = "linux")]

#[allow(unsafe_code)]
mod contexts;
mod faults;
mod kernels;
mod leaks;
mod numpy;
#[allow(unsafe_code)]
mod resets;
mod totals;
mod values;

use parlcg::{Devices, Law, Stream, ValueType};
use parlcg_tests::Subject;

fn devices(text: &str) -> Devices {
    text.parse().unwrap()
}

/// Values of 64 bits, so that no two in a test are equal.
fn floats() -> Stream<f64> {
    Subject::mmix(1).case(ValueType::F64, Law::Standard).stream()
}

/// Each kind of job, at a size that gives every worker a part.
const JOBS: [fn(&Devices) -> parlcg::Result<()>; 7] = [
    |devices| devices.fill(&floats(), 0, &mut [0.0; 999]),
    |devices| devices.gather(&floats(), &[5; 333], 3, &mut [0.0; 999]),
    |devices| devices.for_each_chunk(&floats(), 0..999, |_, _| ()),
    |devices| devices.checksum(&floats(), 0..999).map(drop),
    |devices| devices.stats(&floats(), 0..999).map(drop),
    |devices| devices.sums(&floats(), 0, 9, &mut [0.0; 999]),
    |devices| devices.sums(&floats(), 0, 99_999, &mut [0.0]),
];

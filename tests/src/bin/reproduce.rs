//! Holds this machine's CPU to `data/checksums.txt`. Unlike the tests, it is quick to cross-compile.

use parlcg::{Cpu, Devices};
use parlcg_tests::{pinned, with_stream};

fn main() {
    let (cpu, devices) = (Cpu::new(), Devices::from(Cpu::new()));
    pinned::assert_reproduced(|case, first| {
        let range = first..first + pinned::COUNT as u128;
        with_stream!(case, stream => devices.checksum(&stream, range).unwrap().into())
    });
    println!("the pinned checksums hold on the {} path", cpu.simd());
}

//! The library's tests that need a GPU: `cargo test -p parlcg-tests --test gpu -- --ignored`.
//!
//! The program holds all its data, so it can be copied to a machine that has no Rust. Under
//! compute-sanitizer, add `--skip huge` to leave out the tests of gigabytes.

mod buffers;
mod fit;
mod huge;
mod numpy;
#[allow(unsafe_code)]
mod raw;
mod staged;
#[allow(unsafe_code)]
mod totals;
mod turing;

use parlcg::{Device, Devices, Gpu};

fn gpu() -> Gpu {
    Gpu::open(0).unwrap()
}

fn layouts() -> Vec<Devices> {
    ["1", "2", "3", "7", "cpu", "cuda:0,cpu"].map(|text| text.parse().unwrap()).into()
}

fn first_gpu_alone() -> Devices {
    Devices::new([Device::Gpu(0)]).unwrap()
}

mod jobs {
    parlcg_tests::job_tests!(super::layouts(), #[ignore = "needs a GPU"]);
}

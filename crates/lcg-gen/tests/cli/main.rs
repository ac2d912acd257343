//! Runs the real `lcg-gen`. Every test passes with or without a GPU.
//!
//! The ignored tests need `mpirun` or NumPy: `cargo test -p lcg-gen -- --include-ignored`.
#![cfg(target_os = "linux")]

mod arguments;
mod check;
mod files;
mod lab;
mod records;
mod reports;
mod resume;
mod shards;
mod text;
mod values;
mod verify;

//! The library's tests that need no GPU.

mod accuracy;
mod any_stream;
mod chance;
mod checksum;
mod devices;
mod draws;
mod ecosystem;
mod faults;
mod jumps;
mod kernels;
mod keys;
mod lognormal;
mod manual;
mod numpy;
mod parameters;
mod released;
mod saved;
mod stats;
mod streams;
mod substreams;
mod sum;
mod vectors;

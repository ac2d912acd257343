//! The library's tests that need no GPU.

mod accuracy;
mod chance;
mod checksum;
mod devices;
mod draws;
mod ecosystem;
mod faults;
mod jumps;
mod kernels;
mod manual;
mod parameters;
mod saved;
mod stats;
mod streams;
mod substreams;
mod sum;
mod vectors;

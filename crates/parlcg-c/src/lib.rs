//! The C interface of parlcg. `cargo xtask headers` turns it, comments too, into `parlcg.h`.
//!
//! A pointer to one object is an `Option` of a reference, which has the same layout. Every `unsafe`
//! function has one contract: its strings end in a zero, and its arrays are as long as it is told.
#![allow(unsafe_code, reason = "C calls these functions by name, and passes pointers")]
#![allow(clippy::missing_safety_doc, reason = "the contract is the same for all")]

mod arguments;
mod checksum;
mod devices;
mod direction;
mod distribution;
/// cbindgen:ignore
mod fortran;
mod generator;
mod gpu;
mod item;
mod key;
mod math;
mod output;
mod parameter;
mod status;
mod stream;
mod sum;
mod tally;
mod value_type;
mod warnings;

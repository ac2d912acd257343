//! Writes the first word of one item after another, without end, for a statistical test to read.
//!
//! `cargo run --release --example key_words -- ids | dieharder -g 200 -a`

use std::io::{BufWriter, Write, stdout};
use std::process::ExitCode;

use parlcg::prelude::*;
use parlcg::{Key, Pcg64Dxsm};

/// The `n`-th item along a direction.
type Direction = fn(&Key, u64) -> Pcg64Dxsm;

fn main() -> ExitCode {
    let item: Direction = match std::env::args().nth(1).as_deref() {
        Some("ids") => |key, n| key.item(n),
        // After 2^32 of them, the ids begin again from 1.
        Some("far-ids") => |key, n| key.item(n.rotate_left(32)),
        Some("steps") => |key, n| key.child(n).item(7),
        _ => {
            eprintln!("usage: key_words ids|far-ids|steps");
            return ExitCode::from(2);
        }
    };
    let key = Key::new(42).child("thermostat");
    let (mut out, mut n) = (BufWriter::with_capacity(1 << 16, stdout().lock()), 0);
    while out.write_all(&item(&key, n).next_u64().to_le_bytes()).is_ok() {
        n += 1;
    }
    ExitCode::SUCCESS
}

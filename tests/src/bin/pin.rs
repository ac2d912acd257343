//! Adds new cases to `data/checksums.txt`, from the reference. It never changes a line.

use std::fs::File;
use std::io::Write;

use parlcg_tests::pinned::{self, COUNT};
use parlcg_tests::reference;

fn main() -> std::io::Result<()> {
    let missing = pinned::missing_lines(|case, first| {
        reference::checksum((first..).zip(case.expected(first, COUNT)))
    });
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/checksums.txt");
    let mut file = File::options().append(true).open(path)?;
    missing.iter().try_for_each(|line| writeln!(file, "{line}"))
}

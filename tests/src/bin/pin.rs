//! Writes `data/checksums.txt` from the reference.

use parlcg_tests::pinned::{self, COUNT, FIRSTS};
use parlcg_tests::reference;

fn main() -> std::io::Result<()> {
    let [near, far] = FIRSTS;
    let header = format!(
        "# Checksums of every generator, type and distribution, made by the naive reference.\n\
         # Released values never change: `cargo run -p parlcg-tests --bin pin` may only add lines.\n\
         #\n\
         # Each line has the checksums of the {COUNT} values from index {near} and from index\n\
         # {far}, then the generator, type and distribution. The seed is 42.\n"
    );
    let lines = pinned::lines(|case, first| {
        reference::checksum((first..).zip(case.expected(first, COUNT)))
    });
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/checksums.txt");
    std::fs::write(path, header + &lines.join("\n") + "\n")
}

//! The checksums in `data/checksums.txt`, which keep released values from changing unnoticed.

use std::collections::BTreeMap;

use crate::Case;

const PINNED: &str = include_str!("../data/checksums.txt");

/// The first index of each range. The second is odd, and its range crosses 2^64.
pub const FIRSTS: [u128; 2] = [0, (1 << 64) - 5_001];
/// The values in each range.
pub const COUNT: usize = 10_007;

/// The lines that the file lacks, given a way to find the checksum of [`COUNT`] values from an index.
///
/// # Panics
/// If a line that it has is not reproduced. All such lines are listed.
pub fn missing_lines(checksum: impl Fn(&Case, u128) -> u128) -> Vec<String> {
    let lines = PINNED.lines().filter(|line| !line.starts_with('#'));
    let mut pinned: BTreeMap<_, _> =
        lines.map(|it| (it.splitn(3, ' ').nth(2).unwrap(), it)).collect();
    let (mut missing, mut changed) = (Vec::new(), Vec::new());
    for case in Case::all() {
        let [near, far] = FIRSTS.map(|first| checksum(&case, first));
        let found = format!("{near:032x} {far:032x} {case}");
        match pinned.remove(&*case.to_string()) {
            Some(line) if line != found => changed.push((found, line)),
            Some(_) => {}
            None => missing.push(found),
        }
    }
    assert!(changed.is_empty(), "values have changed (found, then pinned): {changed:#?}");
    assert!(pinned.is_empty(), "the matrix has lost {:#?}", pinned.keys());
    missing
}

/// Panics unless `checksum` reproduces the whole file, and that has every case.
pub fn assert_reproduced(checksum: impl Fn(&Case, u128) -> u128) {
    let missing = missing_lines(checksum).len();
    assert!(missing == 0, "{missing} cases are new: run `cargo run -p parlcg-tests --bin pin`");
}

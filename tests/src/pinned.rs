//! The checksums in `data/checksums.txt`, which keep released values from changing unnoticed.

use crate::Case;

const PINNED: &str = include_str!("../data/checksums.txt");

/// The first index of each range. The second is odd, and its range crosses 2^64.
pub const FIRSTS: [u128; 2] = [0, (1 << 64) - 5_001];
/// The values in each range.
pub const COUNT: usize = 10_007;

/// One line for each case, given a way to find the checksum of [`COUNT`] values from an index.
pub fn lines(checksum: impl Fn(&Case, u128) -> u128) -> Vec<String> {
    let line = |case| {
        let [near, far] = FIRSTS.map(|first| checksum(&case, first));
        format!("{near:032x} {far:032x} {case}")
    };
    Case::all().map(line).collect()
}

/// Panics unless `checksum` reproduces the whole file, and lists every line that differs.
pub fn assert_reproduced(checksum: impl Fn(&Case, u128) -> u128) {
    let pinned: Vec<_> = PINNED.lines().filter(|line| !line.starts_with('#')).collect();
    let found = lines(checksum);
    assert_eq!(found.len(), pinned.len(), "the matrix has changed: see data/checksums.txt");
    let changed: Vec<_> =
        found.iter().zip(pinned).filter(|(found, pinned)| found != pinned).collect();
    assert!(changed.is_empty(), "values have changed (found, then pinned): {changed:#?}");
}

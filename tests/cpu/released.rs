//! What has been released stays as it is. No tool writes these digests.
//!
//! The reference reads the same tables as the core, and the checksums come from the reference. So
//! without this, fitting the tables again and pinning again would pass every other test.

use sha2::{Digest, Sha256};

/// Files that only ever grow, each with the length and SHA-256 that it had in a release.
const RELEASED: &[(&str, usize, &str)] = &[
    (
        "../crates/parlcg-core/src/math/tables.rs",
        221_816,
        "40a52a5cd5e503429de2f8a447ce05052f750870b1854ee78308059a2e5974bf",
    ),
    (
        "data/checksums.txt",
        44_397,
        "b3e195b587fbdb125c32e3425f06c503b94bf823e508af01f6168a4214e67434",
    ),
    (
        "data/quantiles.txt",
        75_017,
        "6ee667f02614314760d32a6ebeed485f26e001198c86d877bbd786f2ac40b20d",
    ),
    (
        "data/saved-v1.json",
        3_356,
        "16defa40c610cae30be1d06bb1bd413f42385605299147ad96e8063e729e8c44",
    ),
    (
        "../crates/parlcg-core/src/math/tables.rs",
        223_156,
        "9f18a83ebced5759d70681e9501bb3d8f6892ae1bc06be3c410740b50588f48e",
    ),
    (
        "data/checksums.txt",
        79_663,
        "7ba3b8cbfd48e29c3bc4d46c89f53041133a27949f3e44b6e7ec7092ac769c2f",
    ),
    ("data/keys.txt", 28_460, "b69a12c89e809516068213225a5b7c70932a4f9ee19ea484e9f76f9699ad4f85"),
];

#[test]
fn released_tables_and_checksums_are_unchanged() {
    for &(path, length, digest) in RELEASED {
        let bytes = std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let found = format!("{:x}", Sha256::digest(&bytes[..length.min(bytes.len())]));
        assert_eq!(
            found, digest,
            "the released part of {path} has changed: restore it, and append"
        );
    }
}

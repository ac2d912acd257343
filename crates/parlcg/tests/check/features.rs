//! Cargo unifies features, so ours must turn on none that changes values in the user's program.

use std::process::Command;

#[test]
fn num_traits_gets_no_std() {
    // With it, `rand_distr` calls the platform's `ln` and `powf` in place of `libm`'s.
    let tree = Command::new(env!("CARGO"))
        .args(["tree", "--locked", "--package=parlcg", "--features=check,rand_core_09,serde"])
        .args(["--edges=normal", "--prefix=none", "--format={p} {f}"])
        .output()
        .unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let tree = String::from_utf8(tree.stdout).unwrap();
    let num_traits = tree.lines().find(|line| line.starts_with("num-traits ")).unwrap();
    assert!(!num_traits.contains("std"), "{num_traits}");
}

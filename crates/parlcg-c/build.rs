//! Names the shared library as it is installed. Cargo's name for it must differ from the crate
//! `parlcg`'s.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libparlcg.so");
    }
}

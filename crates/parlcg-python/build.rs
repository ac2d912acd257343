//! Copies the C++ headers to where maturin takes them into the wheel, for `parlcg.get_include()`.

use std::path::Path;
use std::{env, fs, io};

use walkdir::WalkDir;

const HEADERS: &str = "../../include";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={HEADERS}");
    let copy = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("include");
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    for entry in WalkDir::new(HEADERS) {
        let entry = entry?;
        let target = copy.join(entry.path().strip_prefix(HEADERS).expect("the walk starts there"));
        if entry.file_type().is_dir() {
            fs::create_dir(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

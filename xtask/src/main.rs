//! Tasks for contributors: `cargo xtask TASK`.

mod headers;
mod ptx;
mod python;

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

const USAGE: &str = "usage: cargo xtask TASK
  ptx           rebuild the checked-in PTX
  ptx --check   fail if a rebuild differs; lint the device code; assemble it with ptxas
  python        rewrite the Python methods that come from the table of distributions
  headers       rewrite parlcg.h, the C++ constants and tables, and Fortran's ranks
  ci            run every check that needs no GPU
  bench [PART]  measure, and rewrite the tables and chart of docs/performance.md";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let shell = shell()?;
    match arguments[..] {
        ["ptx"] => ptx::write(&shell),
        ["ptx", "--check"] => ptx::check(&shell),
        ["python"] => python::write(&shell),
        ["headers"] => headers::write(&shell),
        ["ci"] => Ok(cmd!(shell, "bash .ci/run").run()?),
        ["bench", ref parts @ ..] => {
            Ok(cmd!(shell, "cargo run --release -p parlcg-bench -- --write docs {parts...}")
                .run()?)
        }
        _ => bail!(USAGE),
    }
}

/// A shell in the repository's root.
fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    Ok(shell)
}

//! Reading the PTX that the host has made.

use std::process::Command;
use std::sync::atomic::AtomicU32;

use parlcg_kernel::Constants;

use super::{Code, SETUP, Status, arguments, demand, misuse};

/// A module has one kernel here, so its handle is also that function's.
pub struct Module {
    pub kernel: String,
    /// The name of the sampler in its gaps.
    pub sampler: Option<String>,
    pub constants: Constants,
    pub parameter_sizes: Vec<usize>,
    pub shared_limit: AtomicU32,
}

impl Module {
    pub fn parse(ptx: &str) -> Status<Self> {
        if SETUP.assembles {
            assemble(ptx)?;
        }
        let (_, entry) = ptx.split_once(".entry ").ok_or(Code::InvalidValue)?;
        let (kernel, rest) = entry.split_once('(').ok_or(Code::InvalidValue)?;
        let (parameters, _) = rest.split_once(')').ok_or(Code::InvalidValue)?;
        let mut constants = Constants::default();
        for (mark, value) in constants.marked() {
            if let Some(text) = after_each(ptx, mark, ';')? {
                *value = text.parse().map_err(|_| misuse!("the PTX has {text:?} for {mark}"))?;
            }
        }
        Ok(Self {
            kernel: kernel.into(),
            sampler: after_each(ptx, ".func", '(')?.map(String::from),
            constants,
            parameter_sizes: arguments::sizes(parameters),
            shared_limit: AtomicU32::new(48 << 10),
        })
    }
}

/// What stands between `mark` and `end`, which must be the same everywhere.
fn after_each<'a>(ptx: &'a str, mark: &str, end: char) -> Status<Option<&'a str>> {
    let mut texts = ptx.split(mark).skip(1).filter_map(|it| Some(it.split_once(end)?.0.trim()));
    let first = texts.next();
    demand!(texts.all(|it| Some(it) == first), "the PTX differs from one {mark} to the next");
    Ok(first)
}

/// Compiles the PTX as a driver would, for the oldest GPU that `ptxas` knows and for a recent one.
fn assemble(ptx: &str) -> Status {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("module.ptx"), ptx).unwrap();
    for architecture in ["-arch=sm_75", "-arch=sm_90"] {
        let mut ptxas = Command::new("ptxas");
        let run = ptxas.args([architecture, "module.ptx"]).current_dir(&folder).output();
        let run = run.map_err(|error| misuse!("cannot run ptxas: {error}"))?;
        let complaint = String::from_utf8_lossy(&run.stderr);
        demand!(run.status.success() && complaint.is_empty(), "ptxas says: {complaint}");
    }
    Ok(())
}

//! `verify`: of layouts of devices, or of files.

mod cause;
mod coverage;
mod fault;
mod file;
mod files;
mod input;
mod layouts;
mod reader;
mod text;
mod wanted;

use parlcg::Checksum;
use serde_json::Value;

use crate::args::VerifyArgs;
use crate::console;
use crate::failure::{Failure, Result, refuse};

/// What was found, for people and for programs.
struct Findings {
    table: String,
    /// The table as an object.
    json: Value,
    checksum: Checksum,
    remarks: Vec<String>,
    /// What is wrong, the most telling first.
    faults: Vec<String>,
    /// What to say if nothing is.
    verdict: String,
}

pub fn run(args: &VerifyArgs) -> Result<()> {
    if args.stream.devices.failover {
        refuse!("verify is there to find a GPU that fails, and never hides one: drop --failover");
    }
    let compare = if args.files.is_empty() { layouts::compare } else { files::compare };
    let mut findings = compare(args)?;
    let checksum = findings.checksum;
    match args.expect {
        Some(expected) if expected == checksum => {
            findings.verdict += "; the checksum is as expected"
        }
        Some(expected) if findings.faults.is_empty() => findings.faults.push(format!(
            "the checksum is {checksum}, but {expected} was expected: check that the flags and the \
             count are the same"
        )),
        _ => {}
    }
    let printed =
        console::print(if args.report.json { findings.to_json() } else { findings.to_text() });
    // A reader that has gone must not turn a mismatch into a success.
    findings.faults.into_iter().next().map_or(printed, |fault| Err(Failure::Mismatch(fault)))
}

impl Findings {
    fn to_json(&self) -> String {
        let mut json = self.json.clone();
        json["ok"] = self.faults.is_empty().into();
        json["checksum"] = self.checksum.to_string().into();
        json["remarks"] = self.remarks.clone().into();
        json["faults"] = self.faults.clone().into();
        format!("{json:#}")
    }

    fn to_text(&self) -> String {
        let faults = self.faults.iter().map(|fault| format!("FAILED: {fault}"));
        let verdict = self.faults.is_empty().then(|| format!("ok: {}", self.verdict));
        let lines = self.remarks.iter().cloned().chain(faults).chain(verdict);
        lines.fold(self.table.clone(), |text, line| text + "\n" + &console::one_line(line))
    }
}

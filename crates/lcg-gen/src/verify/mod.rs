//! `verify`: of layouts of devices, or of files.

mod layouts;

use parlcg::Checksum;
use serde_json::Value;

use crate::args::VerifyArgs;
use crate::console;
use crate::failure::{Failure, Result};

/// What was found, for people and for programs.
struct Findings {
    text: String,
    /// An object.
    json: Value,
    checksum: Checksum,
    /// What is wrong, the most telling first.
    faults: Vec<String>,
    /// What to say if nothing is.
    verdict: String,
}

pub fn run(args: &VerifyArgs) -> Result<()> {
    if !args.files.is_empty() {
        crate::failure::refuse!("files cannot be verified yet");
    }
    let Findings { mut text, mut json, checksum, mut faults, mut verdict } =
        layouts::compare(args)?;
    match args.expect {
        Some(expected) if expected == checksum => verdict += ", with the expected checksum",
        Some(expected) if faults.is_empty() => faults.push(format!(
            "the checksum is {checksum}, but {expected} was expected: check that the flags and the \
             count are the same"
        )),
        _ => {}
    }
    json["ok"] = faults.is_empty().into();
    json["checksum"] = checksum.to_string().into();
    json["faults"] = faults.clone().into();
    if faults.is_empty() {
        text += &format!("\nok: {verdict}");
    }
    faults.iter().for_each(|fault| text += &format!("\nFAILED: {}", console::one_line(fault)));
    let printed = console::print(if args.report.json { format!("{json:#}") } else { text });
    // A reader that has gone must not turn a mismatch into a success.
    faults.into_iter().next().map_or(printed, |fault| Err(Failure::Mismatch(fault)))
}

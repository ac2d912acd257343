//! Making one file's values again, and saying how the file differs.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use parlcg::Checksum;
use serde_json::{Value, json};

use super::reader::{Binary, Reader, Stop};
use super::text::Text;
use crate::blocks::{self, Block, Extras};
use crate::console::{Progress, counted, json_number};
use crate::failure::{Attempt, Result, refuse};
use crate::format::{self, Endian, Format};
use crate::hardware::Hardware;
use crate::job::Job;
use crate::npy;

/// A file, open at its first value.
pub struct Input {
    pub name: String,
    bytes: Box<dyn Read>,
    format: Format,
    endian: Endian,
    pub header: Option<npy::Header>,
}

/// What a file should hold.
pub struct Wanted {
    /// With no count, whatever length the file has is right.
    pub job: Job,
    /// Whether a later file may hold the rest of the count.
    pub may_end_early: bool,
    /// The record's checksum, if the job is the record's.
    pub recorded: Option<Checksum>,
}

pub struct Outcome {
    pub name: String,
    /// The outputs that were right.
    pub right: Job,
    pub checksum: Checksum,
    pub caveat: Option<String>,
    pub fault: Option<Fault>,
}

pub struct Fault {
    /// A word for programs.
    pub kind: &'static str,
    pub message: String,
    pub difference: Option<Value>,
}

impl Input {
    pub fn open(path: &Path, format: Format, endian: Option<Endian>) -> Result<Self> {
        let (name, mut bytes): (_, Box<dyn Read>) = match path.display().to_string() {
            _ if format::is_standard(path) => ("standard input".into(), Box::new(io::stdin())),
            name => (name.clone(), Box::new(File::open(path).to("read", name)?)),
        };
        if endian.is_some() && format != Format::Bin {
            refuse!("{name} is not read as bin: drop --endian, or add --format bin");
        }
        let header = (format == Format::Npy).then(|| npy::Header::read(&mut bytes, &name));
        let header = header.transpose()?;
        let endian = header.as_ref().map(|it| it.endian).or(endian).unwrap_or(Endian::Little);
        Ok(Self { name, bytes, format, endian, header })
    }

    pub fn compare(self, wanted: &Wanted, hardware: &Hardware) -> Result<Outcome> {
        let (Self { name, header, .. }, job) = (&self, &wanted.job);
        let (name, header, value_type) = (name.clone(), *header, job.output_type());
        let mut outcome = Outcome::new(name, job);
        if let Some(found) = header.map(|it| it.value_type).filter(|&it| it != value_type) {
            outcome.fault =
                fault("header", format!("holds {found}, not {value_type}: check --type"));
            return Ok(outcome);
        }
        let mut reader: Box<dyn Reader> = match self.format {
            Format::Text => Box::new(Text::new(self.bytes, value_type, wanted.recorded.is_none())),
            Format::Bin | Format::Npy => {
                let position = header.map_or(0, |it| it.length);
                Box::new(Binary::new(self.bytes, position, value_type, self.endian))
            }
        };
        let promised = job.count.filter(|_| !wanted.may_end_early).or(header.map(|it| it.count));
        outcome.fault = match outcome.follow(&mut *reader, job, hardware)? {
            Some((stop, expected)) => outcome.explain(stop, &expected, promised, wanted),
            None => reader.excess().to("read", &outcome.name)?.and_then(|place| {
                let values = counted(job.reach(), "value");
                fault("excess", format!("is too long: after its {values} it goes on at {place}"))
            }),
        };
        outcome.fault = outcome.fault.take().or_else(|| outcome.check_totals(header, wanted));
        outcome.caveat = reader.caveat();
        Ok(outcome)
    }
}

fn fault(kind: &'static str, message: String) -> Option<Fault> {
    Some(Fault { kind, message, difference: None })
}

impl Outcome {
    fn new(name: String, job: &Job) -> Self {
        Self {
            name,
            right: job.part(0..0),
            checksum: Checksum::default(),
            caveat: None,
            fault: None,
        }
    }

    pub fn count(&self) -> u64 {
        self.right.reach()
    }

    /// Counts and sums values while they agree. Gives why they stopped, and the value due there.
    fn follow(
        &mut self,
        reader: &mut dyn Reader,
        job: &Job,
        hardware: &Hardware,
    ) -> Result<Option<(Stop, String)>> {
        let (value_type, mut progress) = (job.output_type(), Progress::new(job.count));
        let (mut count, mut stopped) = (0, None);
        let mut consume = |block: Block| {
            progress.advance(block.count);
            let Some((agreed, stop)) = reader.compare(block.values).to("read", &self.name)? else {
                self.checksum = self.checksum + block.checksum();
                count += block.count;
                return Ok(ControlFlow::Continue(()));
            };
            let (right, rest) = block.values.split_at(agreed * value_type.size());
            self.checksum = self.checksum + blocks::checksum(job, hardware.cpu, count, right);
            count += agreed as u64;
            stopped = Some((stop, format::show(value_type, &rest[..value_type.size()])));
            Ok(ControlFlow::Break(()))
        };
        blocks::produce(job, hardware, Extras { text: false, checksum: true }, &mut consume)?;
        self.right = job.part(0..count);
        Ok(stopped)
    }

    fn explain(
        &self,
        stop: Stop,
        expected: &str,
        promised: Option<u64>,
        wanted: &Wanted,
    ) -> Option<Fault> {
        let (count, index) = (self.count(), self.right.index_of(self.count()));
        let remedy = match wanted.recorded {
            Some(_) => "write it again",
            None if count == 0 => "check the stream's flags, --type and --format",
            None => "the values before it are right",
        };
        match stop {
            Stop::End { within_value: false } if promised.is_none_or(|it| count >= it) => None,
            Stop::End { within_value } => {
                let of = promised.map_or(String::new(), |it| format!(" of {it}"));
                let place = if within_value { "within" } else { "before" };
                let right = counted(count, "right value");
                fault(
                    "truncated",
                    format!("is truncated: after {right}{of} it ends {place} index {index}"),
                )
            }
            Stop::Differs { found, place, hint } => Some(Fault {
                kind: "corrupt",
                message: format!(
                    "differs at index {index} ({place}): found {found}, expected {expected}; {}",
                    hint.unwrap_or(remedy)
                ),
                difference: Some(json!({
                    "index": json_number(index),
                    "found": json_number(found),
                    "expected": json_number(expected),
                })),
            }),
            Stop::Unreadable(cause) => fault("unreadable", format!("at index {index}: {cause}")),
        }
    }

    /// What can still be wrong when every value is right.
    fn check_totals(&self, header: Option<npy::Header>, wanted: &Wanted) -> Option<Fault> {
        let (count, checksum) = (self.count(), self.checksum);
        if let Some(stated) = header.map(|it| it.count).filter(|&it| it != count) {
            let values = counted(count, "value");
            return fault("header", format!("holds {values}, but its header says {stated}"));
        }
        if count == 0 && wanted.job.count.is_none() {
            return fault("truncated", "holds no values".into());
        }
        let recorded = wanted.recorded.filter(|&it| it != checksum)?;
        fault("record", format!("has the checksum {checksum}, but its record says {recorded}"))
    }
}

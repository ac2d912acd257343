//! Making one file's values again, and finding how the file differs.

use std::ops::ControlFlow;

use parlcg::Checksum;

use super::fault::Fault;
use super::input::Input;
use super::reader::{Reader, Stop};
use crate::blocks::{self, Block, Extras};
use crate::console::{Progress, counted};
use crate::failure::{Attempt, Result};
use crate::format;
use crate::hardware::Hardware;
use crate::job::Job;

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
    pub offset: u128,
    /// How many outputs were right before any fault, and their checksum.
    pub count: u64,
    pub checksum: Checksum,
    pub caveat: Option<String>,
    pub fault: Option<Fault>,
}

pub fn compare(input: Input, wanted: &Wanted, hardware: &Hardware) -> Result<Outcome> {
    let (job, name, stated) = (&wanted.job, input.name.clone(), input.header().map(|it| it.count));
    let (checksum, caveat, fault) = Default::default();
    let mut outcome = Outcome { name, offset: job.offset, count: 0, checksum, caveat, fault };
    let mut reader = match input.reader(job.output_type(), wanted.recorded.is_none()) {
        Ok(reader) => reader,
        Err(fault) => return Ok(Outcome { fault: Some(fault), ..outcome }),
    };
    let fault = match outcome.follow(&mut *reader, job, hardware)? {
        Some((stop, expected)) => outcome.explain(stop, expected, wanted, stated),
        None => {
            let excess = reader.excess().to("read", &outcome.name)?;
            excess.map(|place| Fault::Excess { count: outcome.count, place })
        }
    };
    let fault = fault.or_else(|| outcome.check_totals(wanted, stated));
    let fault = fault.or(reader.showed_no_digit().then_some(Fault::NoDigits));
    Ok(Outcome { fault, caveat: reader.caveat(), ..outcome })
}

impl Outcome {
    /// Counts and sums values while they agree. Gives why they stopped, and the value due there.
    fn follow(
        &mut self,
        reader: &mut dyn Reader,
        job: &Job,
        hardware: &Hardware,
    ) -> Result<Option<(Stop, String)>> {
        let (value_type, mut progress) = (job.output_type(), Progress::new(job.count));
        let mut stopped = None;
        let mut consume = |block: Block| {
            progress.advance(block.count);
            let Some((agreed, stop)) = reader.compare(block.values).to("read", &self.name)? else {
                self.checksum = self.checksum + block.checksum();
                self.count += block.count;
                return Ok(ControlFlow::Continue(()));
            };
            let (right, rest) = block.values.split_at(agreed * value_type.size());
            self.checksum = self.checksum + blocks::checksum(job, hardware.cpu, self.count, right);
            self.count += agreed as u64;
            stopped = Some((stop, format::show(value_type, &rest[..value_type.size()])));
            Ok(ControlFlow::Break(()))
        };
        blocks::produce(job, hardware, Extras { text: false, checksum: true }, &mut consume)?;
        Ok(stopped)
    }

    /// `stated` is the count in the file's header.
    fn explain(
        &self,
        stop: Stop,
        expected: String,
        wanted: &Wanted,
        stated: Option<u64>,
    ) -> Option<Fault> {
        let (count, index) = (self.count, wanted.job.index_of(self.count));
        let promised = wanted.job.count.filter(|_| !wanted.may_end_early).or(stated);
        Some(match stop {
            Stop::End { within_value: false } if promised.is_none_or(|it| count >= it) => {
                return None;
            }
            Stop::End { within_value } => {
                let of = promised.map_or(String::new(), |it| format!(" of {it}"));
                let place = if within_value { "within" } else { "before" };
                let right = counted(count, "right value");
                Fault::Truncated(format!("after {right}{of}: it ends {place} index {index}"))
            }
            Stop::Differs { found, place, hint } => {
                let advice = hint.unwrap_or(match wanted.recorded {
                    Some(_) => "it is corrupt, so write it again",
                    None if count == 0 => "check the stream's flags, --type and --format",
                    None => "the values before it are right",
                });
                Fault::Corrupt { index, place, found, expected, advice }
            }
            Stop::Unreadable(cause) => Fault::Unreadable { index, cause },
        })
    }

    /// What can still be wrong when every value is right.
    fn check_totals(&self, wanted: &Wanted, stated: Option<u64>) -> Option<Fault> {
        if let Some(stated) = stated.filter(|&it| it != self.count) {
            let values = counted(self.count, "value");
            return Some(Fault::Header(format!("holds {values}, but its header says {stated}")));
        }
        if self.count == 0 && wanted.job.count.is_none() {
            return Some(Fault::Truncated("to nothing: it holds no values".into()));
        }
        let recorded = wanted.recorded.filter(|&it| it != self.checksum)?;
        Some(Fault::Record { found: self.checksum, recorded })
    }
}

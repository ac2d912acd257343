//! Why a sound file may differ: it was read in the wrong way, or saved in another type.

mod opening;
mod retyped;

use clap::ValueEnum;
use parlcg::ValueType;

use self::opening::Opening;
use self::retyped::Relative;
use super::fault::Fault;
use super::text::printed::{self, Likeness};
use super::wanted::{self, Wanted};
use crate::args::parse::{Count, Type};
use crate::args::{RangeArgs, SourceArgs};
use crate::failure::Result;
use crate::format::Format;
use crate::hardware::Hardware;
use crate::job::Job;

/// So many cells of a header and an index can pass for values by chance.
const CHANCE_VALUES: u64 = 2;
const WIDENED: &str =
    "it holds 32-bit outputs stored in 64 bits, so save them in 32 bits or as text";

/// How a file was read, up to its fault.
pub struct ReadSoFar<'a> {
    pub head: &'a [u8],
    pub format: Format,
    pub skipped_lines: u64,
    pub right_values: u64,
}

impl ReadSoFar<'_> {
    /// The likely cause of `fault`, and what to do about it.
    pub fn cause(
        &self,
        fault: &Fault,
        wanted: &Wanted,
        hardware: &Hardware,
    ) -> Result<Option<String>> {
        let Some(flags) = wanted.flags else { return Ok(None) };
        let (value_type, is_text) = (wanted.job.output_type(), self.format == Format::Text);
        Ok(match (self.cause_in_opening(wanted, hardware)?, fault) {
            (None, Fault::Corrupt { index, found, expected, .. }) if wanted.job.terms.is_none() => {
                retyped::cause(
                    [found, expected],
                    value_type,
                    is_text,
                    &relatives(flags, *index, hardware)?,
                )
            }
            (cause, _) => cause,
        })
    }

    fn cause_in_opening(&self, wanted: &Wanted, hardware: &Hardware) -> Result<Option<String>> {
        let Wanted { job, leeway, .. } = wanted;
        if self.right_values > CHANCE_VALUES || job.reach() == 0 {
            return Ok(None);
        }
        let (value_type, values) =
            (job.output_type(), wanted::values(job, 0..job.reach().min(2), hardware)?);
        let (first, second) = values.split_at(value_type.size());
        let opening = Opening {
            head: self.head,
            value_type,
            first,
            second: Some(second).filter(|it| !it.is_empty()),
        };
        Ok(match (self.format, leeway.selection) {
            (Format::Bin, _) => opening.cause_in_binary(),
            (Format::Text, Some(it)) => {
                opening.cause_in_text(self.skipped_lines, it.column.is_some())
            }
            _ => None,
        })
    }
}

/// The value at `index` in each type that `flags` allow.
fn relatives(flags: &SourceArgs, index: u128, hardware: &Hardware) -> Result<Vec<Relative>> {
    let range = RangeArgs { offset: Some(index), count: Some(Count(Some(1))), stride: None };
    let mut relatives = Vec::new();
    for &choice in Type::value_variants() {
        let flags = SourceArgs { value_type: Some(choice), ..flags.clone() };
        if let Ok(job) = Job::new(&flags, range, None) {
            let type_name = choice.fixed().map_or("native".into(), |it| it.to_string());
            let value = wanted::values(&job, 0..1, hardware)?;
            relatives.push(Relative { type_name, value_type: job.output_type(), value });
        }
    }
    Ok(relatives)
}

/// Whether `word` is `value`, in full or to so many digits.
fn shows(word: &str, value_type: ValueType, value: &[u8], digits: i32) -> bool {
    match printed::compare(word, value_type, value) {
        Likeness::Exact => true,
        Likeness::Rounded(rounding) => rounding.shown.digits >= digits,
        Likeness::Different | Likeness::NoNumber => false,
    }
}

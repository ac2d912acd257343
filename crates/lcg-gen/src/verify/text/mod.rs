//! Text files, as programs and people save them.

mod columns;
mod precision;
pub mod printed;
pub mod rows;
mod scanner;
mod tokens;

use std::io::{self, Read};

use parlcg::ValueType;

use self::columns::Columns;
use self::precision::Precision;
use self::printed::Likeness;
use self::rows::TextRows;
use self::scanner::Scanner;
use self::tokens::{FreeForm, Skipped, Token, Tokenizer};
use super::reader::{Reader, Stop};
use crate::args::{Column, SelectionArgs};
use crate::failure::{Attempt, Result, refuse};
use crate::format;

/// The most of a word that a message quotes.
const QUOTED: usize = 48;

/// How far a file may depart from what `lcg-gen` writes.
#[derive(Clone, Copy)]
pub struct Leeway<'a> {
    /// Whether floats may be printed short.
    pub may_round: bool,
    /// Where its values are, if it may hold anything else.
    pub selection: Option<&'a SelectionArgs>,
}

pub struct Text {
    tokenizer: Box<dyn Tokenizer>,
    token: Token,
    skipped: Skipped,
    value_type: ValueType,
    may_round: bool,
    /// How many words have been taken for right.
    count: u64,
    precision: Precision,
}

impl Text {
    /// `head` is a copy of the start of `input`.
    pub fn new(
        name: &str,
        input: Box<dyn Read>,
        head: &[u8],
        value_type: ValueType,
        Leeway { may_round, selection }: Leeway,
    ) -> Result<Self> {
        let mut through_line = selection.and_then(|it| it.skip).unwrap_or(0);
        let expects_titles = selection.is_some_and(|it| it.skip.is_none());
        let positions = match selection.and_then(|it| it.column.as_ref()) {
            None => None,
            Some(Column::Positions(positions)) => Some(positions.clone()),
            Some(Column::Name(column)) => {
                let Some((header, position)) = columns::find(column, head) else {
                    refuse!("{name} has no column {column:?}: give its name or its number, from 1")
                };
                through_line = through_line.max(header);
                Some(position..position + 1)
            }
        };
        let mut scanner = Scanner::new(input);
        scanner.skip_through(through_line).to("read", name)?;
        let tokenizer: Box<dyn Tokenizer> = match positions {
            Some(it) => Box::new(Columns::new(TextRows::new(scanner, head), it, expects_titles)),
            None => Box::new(
                FreeForm::new(scanner, expects_titles, selection.is_some()).to("read", name)?,
            ),
        };
        let skipped = Skipped { through_line, ..Skipped::default() };
        let (token, count, precision) = Default::default();
        Ok(Self { tokenizer, token, skipped, value_type, may_round, count, precision })
    }

    fn advance(&mut self) -> io::Result<bool> {
        self.tokenizer.advance(&mut self.token, &mut self.skipped)
    }

    fn compare_word(&mut self, expected: &[u8]) -> Option<Stop> {
        let Token { word, line, neighbours } = &self.token;
        let is_cut_off =
            || neighbours[1].is_none() && format::show(self.value_type, expected).starts_with(word);
        match printed::compare(word, self.value_type, expected) {
            Likeness::Exact => self.precision.add_exact(expected),
            // After values in full, such a one was cut, even if it rounds well.
            Likeness::Rounded(rounding)
                if self.may_round && !(self.precision.is_full_so_far() && is_cut_off()) =>
            {
                self.precision.add_rounded(rounding, &self.token, self.count)
            }
            _ if is_cut_off() => return Some(Stop::End { within_value: true }),
            Likeness::NoNumber => return Some(unreadable(word, *line)),
            Likeness::Rounded(_) | Likeness::Different => {
                return Some(differs(word, *line, self.hint()));
            }
        }
        self.count += 1;
        None
    }

    /// Why the current word may differ.
    fn hint(&self) -> Option<&'static str> {
        let Token { word, neighbours, .. } = &self.token;
        let may_be_split = neighbours.contains(&Some(','))
            && word.bytes().all(|it| it.is_ascii_digit() || it == b'-')
            && (self.value_type.is_float() || word.len() <= 4);
        if may_be_split {
            Some("a comma separates values, so save numbers with no comma inside them")
        } else if self.count == 0 && self.skipped.first_title.is_some() {
            Some("check the stream's flags, and that the lines skipped as titles hold no value")
        } else {
            None
        }
    }

    /// A file of nothing but titles has none: they are values that cannot be read.
    fn end(&self) -> Stop {
        match &self.skipped.first_title {
            Some((word, line)) if self.count == 0 => unreadable(word, *line),
            _ => Stop::End { within_value: false },
        }
    }
}

fn quoted(word: &str) -> String {
    word.chars().take(QUOTED).collect()
}

fn differs(word: &str, line: u64, hint: Option<&'static str>) -> Stop {
    Stop::Differs { found: quoted(word), place: format!("line {line}"), hint }
}

fn unreadable(word: &str, line: u64) -> Stop {
    Stop::Unreadable(match word {
        "" => format!("line {line} has nothing in that column"),
        _ => format!("line {line} has {:?}, which is not a number", quoted(word)),
    })
}

impl Reader for Text {
    fn compare(&mut self, expected: &[u8]) -> io::Result<Option<(usize, Stop)>> {
        for (at, value) in expected.chunks(self.value_type.size()).enumerate() {
            let stop = if self.advance()? { self.compare_word(value) } else { Some(self.end()) };
            if let Some(stop) = stop {
                return Ok(Some((at, stop)));
            }
        }
        Ok(None)
    }

    fn excess(&mut self) -> io::Result<Option<String>> {
        Ok(self.advance()?.then(|| format!("line {}", self.token.line)))
    }

    fn wrong_in_hindsight(&self) -> Option<(u64, Stop)> {
        let doubt = self.precision.first_too_coarse()?;
        let hint = "the file's other values have more digits, so this one was cut or overwritten";
        Some((doubt.position, differs(&doubt.word, doubt.line, Some(hint))))
    }

    fn showed_no_digit(&self) -> bool {
        self.precision.showed_no_digit()
    }

    fn caveat(&self) -> Option<String> {
        self.precision.caveat()
    }

    fn skipped_lines(&self) -> u64 {
        self.skipped.through_line
    }

    fn remarks(&self) -> Vec<String> {
        let titles = match self.skipped.through_line {
            0 => None,
            1 => Some("skipped line 1 as a title or header".into()),
            last => Some(format!("skipped lines 1 to {last} as titles or headers")),
        };
        titles.into_iter().chain(self.skipped.remark.map(String::from)).collect()
    }
}

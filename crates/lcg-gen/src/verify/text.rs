//! Text files, as programs and people save them.

use std::io::{self, Read};

use parlcg::ValueType;

use super::printed::{self, Likeness};
use super::reader::{Reader, Stop};
use super::words::Words;
use crate::console::counted;
use crate::format;

/// The most of a word that a message quotes.
const QUOTED: usize = 48;

pub struct Text {
    words: Words,
    value_type: ValueType,
    /// Whether floats may be printed short. Ours never are.
    may_round: bool,
    exact: u64,
    rounded: u64,
    /// The fewest significant digits of a rounded value, and its line.
    coarsest: (usize, u64),
    /// The most that one had.
    finest: usize,
}

impl Text {
    pub fn new(input: Box<dyn Read>, value_type: ValueType, may_round: bool) -> Self {
        let (words, coarsest) = (Words::new(input), (usize::MAX, 0));
        Self { words, value_type, may_round, exact: 0, rounded: 0, coarsest, finest: 0 }
    }

    fn compare_word(&mut self, expected: &[u8]) -> Option<Stop> {
        let Words { word, line, neighbours, .. } = &self.words;
        let is_cut_off =
            || neighbours[1].is_none() && format::show(self.value_type, expected).starts_with(word);
        let is_like_zero = || word.trim_start_matches(['+', '-']).len() <= "0.0".len();
        let all_in_full = self.exact > 0 && self.rounded == 0;
        let quoted = || word.chars().take(QUOTED).collect::<String>();
        match printed::compare(word, self.value_type, expected) {
            Likeness::Exact => self.exact += 1,
            // After values in full, such a one was cut or overwritten, even if it rounds well.
            Likeness::Rounded(digits)
                if self.may_round && !(all_in_full && (is_cut_off() || is_like_zero())) =>
            {
                self.rounded += 1;
                self.finest = self.finest.max(digits);
                self.coarsest = self.coarsest.min((digits, *line));
            }
            _ if is_cut_off() => return Some(Stop::End { within_value: true }),
            Likeness::NoNumber => {
                let cause = format!("line {line} has {:?}, which is not a number", quoted());
                return Some(Stop::Unreadable(cause + ": fix it, or start its line with \"# \""));
            }
            Likeness::Rounded(_) | Likeness::Different => {
                let may_be_split = neighbours.contains(&Some(','))
                    && word.bytes().all(|it| it.is_ascii_digit() || it == b'-')
                    && (self.value_type.is_float() || word.len() <= 4);
                let hint = "a comma separates values, so save numbers with no comma inside them";
                let (place, hint) = (format!("line {line}"), may_be_split.then_some(hint));
                return Some(Stop::Differs { found: quoted(), place, hint });
            }
        }
        None
    }
}

impl Reader for Text {
    fn compare(&mut self, expected: &[u8]) -> io::Result<Option<(usize, Stop)>> {
        for (at, value) in expected.chunks(self.value_type.size()).enumerate() {
            if !self.words.advance()? {
                return Ok(Some((at, Stop::End { within_value: false })));
            }
            if let Some(stop) = self.compare_word(value) {
                return Ok(Some((at, stop)));
            }
        }
        Ok(None)
    }

    fn excess(&mut self) -> io::Result<Option<String>> {
        Ok(self.words.advance()?.then(|| format!("line {}", self.words.line)))
    }

    fn showed_no_digit(&self) -> bool {
        self.rounded > 0 && self.exact == 0 && self.finest == 0
    }

    fn caveat(&self) -> Option<String> {
        let (digits, line) = self.coarsest;
        (self.rounded > 0).then(|| {
            let (values, digits) =
                (counted(self.rounded, "value"), counted(digits as u64, "digit"));
            format!("{values} compared at the printed precision, down to {digits} on line {line}")
        })
    }
}

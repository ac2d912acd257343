//! Cutting text into the words that should be numbers.

use std::io::{self, Read};

use crate::format;

/// Enough for every digit of any `f64`. Lines may have any length, since none is held.
const MOST_BYTES: usize = 4096;

pub struct Words {
    input: Box<dyn Read>,
    /// What was read last, and how much of it has been used.
    text: String,
    used: usize,
    /// The current word.
    pub word: String,
    /// Its line, from 1.
    pub line: u64,
    /// The characters before and after it; `None` at the file's ends.
    pub neighbours: [Option<char>; 2],
}

/// Whether `c` stands between numbers, in tables or in lists as programs print them.
fn separates(c: char) -> bool {
    let is_invisible = matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    let is_mark = matches!(c, ',' | ';' | '|' | '"' | '\'' | '[' | ']' | '(' | ')' | '{' | '}');
    c.is_whitespace() || is_invisible || is_mark
}

/// A spreadsheet's `#N/A` or `#DIV/0!` is a lost value, not a comment.
fn starts_comment(word: &str) -> bool {
    let is_error = || word == "#N/A" || word.ends_with(['!', '?']) && word == word.to_uppercase();
    word.starts_with('#') && !is_error()
}

impl Words {
    pub fn new(input: Box<dyn Read>) -> Self {
        let (input, text, word) = (Box::new(format::decoded(input)), String::new(), String::new());
        Self { input, text, used: 0, word, line: 1, neighbours: [None; 2] }
    }

    /// Moves to the next word, and says whether there is one.
    pub fn advance(&mut self) -> io::Result<bool> {
        loop {
            self.skip_separators()?;
            self.read_word()?;
            if !starts_comment(&self.word) {
                return Ok(!self.word.is_empty());
            }
            while let Some(c) = self.peek()?.filter(|c| !matches!(c, '\r' | '\n')) {
                self.used += c.len_utf8();
            }
        }
    }

    fn read_word(&mut self) -> io::Result<()> {
        self.word.clear();
        loop {
            self.neighbours[1] = self.peek()?;
            if self.neighbours[1].is_none_or(separates) {
                return Ok(());
            }
            let rest = &self.text[self.used..];
            let length = rest.find(separates).unwrap_or(rest.len());
            self.word += &rest[..length];
            self.used += length;
            if self.word.len() > MOST_BYTES {
                let cause = format!("line {} has a word of over {MOST_BYTES} bytes", self.line);
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
        }
    }

    fn skip_separators(&mut self) -> io::Result<()> {
        let mut previous = None;
        while let Some(c) = self.peek()?.filter(|&c| separates(c)) {
            self.line += u64::from(c == '\r' || c == '\n' && previous != Some('\r'));
            previous = Some(c);
            self.used += c.len_utf8();
        }
        self.neighbours[0] = previous;
        Ok(())
    }

    #[inline]
    fn peek(&mut self) -> io::Result<Option<char>> {
        if self.used == self.text.len() {
            self.refill()?;
        }
        Ok(self.text[self.used..].chars().next())
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut bytes = vec![0; 1 << 14];
        let length = self.input.read(&mut bytes)?;
        bytes.truncate(length);
        (self.text, self.used) = (String::from_utf8(bytes).map_err(io::Error::other)?, 0);
        Ok(())
    }
}

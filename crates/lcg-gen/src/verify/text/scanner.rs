//! Moving through text in bounded memory, however long its lines are.

use std::io::{self, Read};

use crate::format;

pub struct Scanner {
    input: Box<dyn Read>,
    /// What was read last, and how much of it has been used.
    text: String,
    used: usize,
    /// The line of the next character, from 1.
    pub line: u64,
}

pub fn ends_line(c: char) -> bool {
    matches!(c, '\r' | '\n')
}

/// Spaces, and what editors leave unseen.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

impl Scanner {
    pub fn new(input: impl Read + 'static) -> Self {
        Self { input: Box::new(format::decoded(input)), text: String::new(), used: 0, line: 1 }
    }

    /// Gives the last character that it skipped.
    pub fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) -> io::Result<Option<char>> {
        let mut previous = None;
        while let Some(c) = self.peek()?.filter(|&c| is_skipped(c)) {
            self.line += u64::from(c == '\r' || c == '\n' && previous != Some('\r'));
            previous = Some(c);
            self.used += c.len_utf8();
        }
        Ok(previous)
    }

    /// Moves on until `line` is behind.
    pub fn skip_through(&mut self, line: u64) -> io::Result<()> {
        while self.line <= line && self.peek()?.is_some() {
            self.skip_while(|c| !ends_line(c))?;
            self.skip_while(ends_line)?;
        }
        Ok(())
    }

    /// Puts into `text` what comes before an end, which may be no more than `most` bytes.
    pub fn read_until(
        &mut self,
        is_end: impl Fn(char) -> bool,
        text: &mut String,
        (noun, most): (&str, usize),
    ) -> io::Result<()> {
        text.clear();
        while self.peek()?.is_some_and(|c| !is_end(c)) {
            let rest = &self.text[self.used..];
            let length = rest.find(&is_end).unwrap_or(rest.len());
            *text += &rest[..length];
            self.used += length;
            if text.len() > most {
                let cause = format!("line {} has a {noun} of over {most} bytes", self.line);
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<char>> {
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

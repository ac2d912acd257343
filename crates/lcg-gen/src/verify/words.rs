//! Cutting text into the words that should be numbers.

use std::io::{self, BufRead, BufReader, Read};

use crate::record;

/// Enough for every digit of any `f64`. Lines may have any length, since none is held.
const MOST_BYTES: usize = 4096;

pub struct Words {
    input: BufReader<Box<dyn Read>>,
    /// The current word.
    pub word: Vec<u8>,
    /// Its line, from 1.
    pub line: u64,
    /// The bytes before and after it; `None` at the file's ends.
    pub neighbours: [Option<u8>; 2],
}

/// Whether `byte` stands between numbers, in tables or in lists as programs print them.
fn separates(byte: u8) -> bool {
    byte.is_ascii_whitespace() || b",;\"'[](){}|#".contains(&byte)
}

impl Words {
    pub fn new(input: Box<dyn Read>) -> Self {
        let input = BufReader::with_capacity(1 << 16, Box::new(record::decoded(input)) as _);
        Self { input, word: Vec::new(), line: 1, neighbours: [None; 2] }
    }

    /// Moves to the next word, and says whether there is one.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.skip_separators()?;
        self.word.clear();
        loop {
            let bytes = self.input.fill_buf()?;
            let length = bytes.iter().position(|&it| separates(it)).unwrap_or(bytes.len());
            self.word.extend_from_slice(&bytes[..length]);
            self.neighbours[1] = bytes.get(length).copied();
            self.input.consume(length);
            if self.word.len() > MOST_BYTES {
                let cause = format!("line {} has a word of over {MOST_BYTES} bytes", self.line);
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
            if length == 0 || self.neighbours[1].is_some() {
                return Ok(!self.word.is_empty());
            }
        }
    }

    /// Also skips comments, which run from `#` to the end of the line.
    fn skip_separators(&mut self) -> io::Result<()> {
        let (mut in_comment, mut previous) = (false, None);
        while let Some(&byte) = self.input.fill_buf()?.first()
            && (in_comment || separates(byte))
        {
            self.line += u64::from(byte == b'\r' || byte == b'\n' && previous != Some(b'\r'));
            in_comment = (in_comment || byte == b'#') && !matches!(byte, b'\r' | b'\n');
            previous = Some(byte);
            self.input.consume(1);
        }
        self.neighbours[0] = previous;
        Ok(())
    }
}

//! Cutting text into the words that should be numbers.

use std::{io, mem};

use super::scanner::{self, Scanner};

/// Enough for every digit of any `f64`.
const LIMIT: (&str, usize) = ("word", 4096);

/// A word and its place.
#[derive(Default)]
pub struct Token {
    pub word: String,
    pub line: u64,
    /// The characters before and after it; `None` at the file's ends.
    pub neighbours: [Option<char>; 2],
}

/// What was passed over, apart from comments.
#[derive(Default)]
pub struct Skipped {
    /// The last line of the titles and headers, or 0.
    pub through_line: u64,
    /// The word that was first taken for a title, and its line.
    pub first_title: Option<(String, u64)>,
    /// What else the report must mention.
    pub remark: Option<&'static str>,
}

impl Skipped {
    pub fn add_title(&mut self, word: &str, line: u64) {
        self.first_title.get_or_insert_with(|| (word.into(), line));
        self.through_line = line;
    }
}

pub trait Tokenizer {
    /// Puts the next word into `token`, and says whether there is one.
    fn advance(&mut self, token: &mut Token, skipped: &mut Skipped) -> io::Result<bool>;
}

/// Whether `word` can start a title. A number cannot, even if it is damaged or missing.
pub fn is_title(word: &str) -> bool {
    const MISSING: [&str; 7] = ["na", "n/a", "nan", "inf", "infinity", "none", "null"];
    let rest = word.trim_start_matches(['+', '-', '−', '.']);
    let is_missing = MISSING.iter().any(|it| rest.eq_ignore_ascii_case(it)) || is_error(word);
    !(rest.starts_with(|c: char| c.is_ascii_digit())
        || is_missing
        || word.contains(char::is_control))
}

pub fn starts_comment(word: &str) -> bool {
    word.starts_with('#') && !is_error(word)
}

/// A spreadsheet's `#N/A` or `#DIV/0!` is a lost value.
fn is_error(word: &str) -> bool {
    word == "#N/A"
        || word.starts_with('#') && word.ends_with(['!', '?']) && word == word.to_uppercase()
}

/// Whether `c` stands between numbers, in tables or in lists as programs print them.
fn separates(c: char) -> bool {
    let is_mark = matches!(c, ',' | ';' | '|' | '"' | '\'' | '[' | ']' | '(' | ')' | '{' | '}');
    scanner::is_blank(c) || is_mark
}

/// Every word of a file, whatever stands between them.
pub struct FreeForm {
    scanner: Scanner,
    ahead: Token,
    /// The line of the word before.
    line: u64,
    expects_titles: bool,
    expects_labels: bool,
}

impl FreeForm {
    pub fn new(scanner: Scanner, expects_titles: bool, expects_labels: bool) -> io::Result<Self> {
        let mut all =
            Self { scanner, ahead: Token::default(), line: 0, expects_titles, expects_labels };
        all.read_ahead()?;
        Ok(all)
    }

    fn read_ahead(&mut self) -> io::Result<()> {
        let Self { scanner, ahead, .. } = self;
        loop {
            let before = scanner.skip_while(separates)?;
            scanner.read_until(separates, &mut ahead.word, LIMIT)?;
            (ahead.line, ahead.neighbours) = (scanner.line, [before, scanner.peek()?]);
            if !starts_comment(&ahead.word) {
                return Ok(());
            }
            scanner.skip_while(|c| !scanner::ends_line(c))?;
        }
    }

    /// Whether `token`, which starts a line, is the `[1]` or `[7]` that R prints before values.
    fn is_label(&self, token: &Token, follows_labels: bool) -> bool {
        let Token { word, line, neighbours: [before, _] } = &self.ahead;
        token.neighbours == [Some('['), Some(']')]
            && (token.word == "1" || follows_labels && token.word.parse::<u64>().is_ok())
            && (*line == token.line && !word.is_empty() && matches!(before, Some(' ' | '\t' | '"')))
    }
}

impl Tokenizer for FreeForm {
    fn advance(&mut self, token: &mut Token, skipped: &mut Skipped) -> io::Result<bool> {
        while !self.ahead.word.is_empty() {
            mem::swap(token, &mut self.ahead);
            self.read_ahead()?;
            let starts_line = mem::replace(&mut self.line, token.line) != token.line;
            if self.expects_labels && starts_line && self.is_label(token, skipped.remark.is_some())
            {
                skipped.remark = Some("skipped R's labels, such as [1]");
            } else if self.expects_titles
                && (token.line == skipped.through_line || is_title(&token.word))
            {
                skipped.add_title(&token.word, token.line);
            } else {
                self.expects_titles = false;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

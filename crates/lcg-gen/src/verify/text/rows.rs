//! Text as rows of cells.

use std::io::{self, Cursor};
use std::iter;

use super::scanner::{self, Scanner};
use super::tokens;

const LIMIT: (&str, usize) = ("row", 1 << 20);

pub struct TextRow {
    pub line: u64,
    /// Up to the last that is not empty.
    pub cells: Vec<String>,
    /// NumPy writes its header as one.
    pub is_comment: bool,
}

pub struct TextRows {
    scanner: Scanner,
    csv: csv_core::Reader,
    /// Whether spaces align the columns, so that several in a row are one delimiter.
    is_aligned: bool,
}

impl TextRows {
    /// `head` is the start of the file, which shows its delimiter.
    pub fn new(scanner: Scanner, head: &[u8]) -> Self {
        let delimiter = delimiter(head);
        let csv = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        Self { scanner, csv, is_aligned: delimiter == b' ' }
    }

    /// The rows of `head` alone.
    pub fn of_head(head: &[u8]) -> Vec<TextRow> {
        let mut rows = Self::new(Scanner::new(Cursor::new(head.to_vec())), head);
        iter::from_fn(|| rows.read().ok()?).collect()
    }

    /// The next row that is not empty.
    pub fn read(&mut self) -> io::Result<Option<TextRow>> {
        let mut line = String::new();
        loop {
            self.scanner.skip_while(scanner::ends_line)?;
            self.scanner.read_until(scanner::ends_line, &mut line, LIMIT)?;
            if line.is_empty() {
                return Ok(None);
            }
            let first = line.trim_start().split([' ', '\t', ',', ';', '|']).next();
            let is_comment = first.is_some_and(tokens::starts_comment);
            let text = if is_comment { &line.trim_start()[1..] } else { &line };
            let cells = self.split(text.split(" # ").next().unwrap_or(text));
            if !cells.is_empty() {
                return Ok(Some(TextRow { line: self.scanner.line, cells, is_comment }));
            }
        }
    }

    fn split(&mut self, line: &str) -> Vec<String> {
        let (mut unquoted, mut ends) = (vec![0; line.len() + 1], vec![0; line.len() + 2]);
        // Each line is a document to the parser, so that a stray quote cannot swallow the next.
        self.csv.reset();
        let (.., ended) = self.csv.read_record(line.as_bytes(), &mut unquoted, &mut ends);
        let (.., last) = self.csv.read_record(&[], &mut [], &mut ends[ended..]);
        let ends = &ends[..ended + last];
        let spans = iter::once(&0).chain(ends).zip(ends);
        let mut cells: Vec<_> = spans
            .map(|(&start, &end)| String::from_utf8_lossy(&unquoted[start..end]))
            .map(|cell| with_decimal_point(cell.trim_matches(|c| c == '"' || scanner::is_blank(c))))
            .filter(|cell| !(self.is_aligned && cell.is_empty()))
            .collect();
        cells.truncate(cells.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1));
        cells
    }
}

/// Within a cell a comma separates nothing, so in a number it is the decimal mark.
fn with_decimal_point(cell: &str) -> String {
    if tokens::is_title(cell) { cell.into() } else { cell.replacen(',', ".", 1) }
}

/// The one that most lines of numbers have. A comma comes last, since it may be a decimal mark.
fn delimiter(head: &[u8]) -> u8 {
    // The commas in the `[1,]` of R's matrices delimit nothing.
    let has_numbers = |line: &&[u8]| {
        line.iter().any(u8::is_ascii_digit) && !matches!(line.trim_ascii(), [b'#' | b'[', ..])
    };
    let lines = head.split(|&byte| scanner::ends_line(byte.into())).filter(has_numbers);
    let is_common = |mark: &u8| {
        2 * lines.clone().filter(|line| line.contains(mark)).count() > lines.clone().count()
    };
    b"\t;|,".iter().copied().find(is_common).unwrap_or(b' ')
}

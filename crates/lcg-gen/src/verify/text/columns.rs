//! The cells that `--column` picks.

use std::ops::Range;
use std::{io, vec};

use super::rows::{TextRow, TextRows};
use super::tokens::{self, Skipped, Token, Tokenizer};

pub struct Columns {
    rows: TextRows,
    positions: Range<usize>,
    /// The rest of the current row's picked cells, and its line.
    cells: vec::IntoIter<String>,
    line: u64,
    expects_titles: bool,
}

/// The line in `head` of the header that has `name`, and the position of the values below it.
pub fn find(name: &str, head: &[u8]) -> Option<(u64, usize)> {
    let rows = TextRows::of_head(head);
    let position = |TextRow { cells, .. }: &TextRow| {
        let in_any_case = || cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        cells.iter().position(|cell| cell == name).or_else(in_any_case)
    };
    let header =
        rows.iter().filter(|row| position(row).is_some()).min_by_key(|it| it.is_comment)?;
    // R's `write.table` and pandas's `print` put no name above the row names.
    let below = rows.iter().find(|row| row.line > header.line && !row.is_comment);
    let has_row_names = below.is_some_and(|row| row.cells.len() == header.cells.len() + 1);
    Some((header.line, position(header)? + usize::from(has_row_names)))
}

impl Columns {
    pub fn new(rows: TextRows, positions: Range<usize>, expects_titles: bool) -> Self {
        Self { rows, positions, cells: Vec::new().into_iter(), line: 0, expects_titles }
    }
}

impl Tokenizer for Columns {
    fn advance(&mut self, token: &mut Token, skipped: &mut Skipped) -> io::Result<bool> {
        while self.cells.len() == 0 {
            let Some(TextRow { line, cells, is_comment }) = self.rows.read()? else {
                return Ok(false);
            };
            let first = cells.get(self.positions.start).map_or("", String::as_str);
            if is_comment {
                continue;
            } else if self.expects_titles && (tokens::is_title(first) || is_pandas_header(&cells)) {
                skipped.add_title(first, line);
            } else if cells.iter().any(|it| it == "dtype:") {
                skipped.remark = Some("skipped the line that gives pandas's dtype");
            } else {
                let picked = cells.into_iter().take(self.positions.end).skip(self.positions.start);
                (self.cells, self.line) = (picked.collect::<Vec<_>>().into_iter(), line);
                self.expects_titles = false;
                break;
            }
        }
        // A row that stops short has lost a value, which an empty word stands for.
        let word = self.cells.next().unwrap_or_default();
        *token = Token { word, line: self.line, neighbours: [Some(' '); 2] };
        Ok(true)
    }
}

/// Whether the cells are like `,0,1,2`: nothing above the index, and numbers for names.
fn is_pandas_header(cells: &[String]) -> bool {
    cells[0].is_empty()
        && cells[1..].iter().zip(0..).all(|(cell, number)| cell.parse() == Ok(number))
}

//! Printing tables, and putting them into the docs.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::chart;

/// A Markdown table whose first column is text and whose others are figures.
pub struct Table(Vec<String>);

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        let rule = format!("|---|{}", "--:|".repeat(headings.len() - 1));
        Self(vec![format!("| {} |", headings.join(" | ")), rule])
    }

    pub fn row(&mut self, label: &str, cells: impl IntoIterator<Item = String>) {
        self.0.push(format!("| {label} | {} |", Vec::from_iter(cells).join(" | ")));
    }
}

/// parlcg's speed over a peer's, marked if it is behind by more than the timings vary.
pub fn ratio(ratio: f64) -> String {
    format!("{ratio:.2}{}", if ratio < 0.98 { " **lost**" } else { "" })
}

pub struct Report {
    docs: Option<PathBuf>,
    bars: RefCell<Vec<(String, f64)>>,
}

impl Report {
    pub fn new(docs: Option<PathBuf>) -> Self {
        Self { docs, bars: RefCell::default() }
    }

    /// Prints `table`, and puts it between the marks for `name` in `performance.md`.
    pub fn table(&self, name: &str, caption: &str, table: &Table) -> Result<()> {
        let text = format!("{caption}\n\n{}\n", table.0.join("\n"));
        println!("{text}");
        let Some(docs) = &self.docs else { return Ok(()) };
        let path = docs.join("performance.md");
        let page = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        let (open, close) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
        let (before, rest) = page.split_once(&open).with_context(|| format!("no mark {open}"))?;
        let (_, after) = rest.split_once(&close).with_context(|| format!("no mark {close}"))?;
        Ok(fs::write(path, [before, &open, &text, &close, after].concat())?)
    }

    /// Keeps a ratio to cuRAND for the chart.
    pub fn bar(&self, label: String, ratio: f64) {
        self.bars.borrow_mut().push((label, ratio));
    }

    pub fn write_chart(&self, gpu: &str) -> Result<()> {
        let mut bars = self.bars.take();
        bars.sort_by(|a, b| a.0.cmp(&b.0));
        let svg = chart::svg(&format!("parlcg's speed over cuRAND's best, on an {gpu}"), &bars);
        self.docs.iter().try_for_each(|docs| Ok(fs::write(docs.join("performance.svg"), &svg)?))
    }
}

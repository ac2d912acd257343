//! Totals in many cells, which do not depend on the order of their terms.

mod owned;
mod terms;
mod totals;
mod words;

pub use owned::Tally;
pub use terms::{OutOfRange, Terms};
pub use totals::{memory_len, merge, write_values};
pub use words::{read_header, read_words, words_len, write_words};

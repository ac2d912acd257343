//! The precision of a file as a whole.
//!
//! Half of all floats in [0, 1) round to `0`, and the others to `1`, so such a word proves nothing
//! by rounding well. It is held in doubt until the other words have shown how the file was printed.

use std::collections::BTreeMap;

use super::printed::{Places, Rounding};
use super::tokens::Token;
use crate::console::counted;

/// A word that was taken for right, and may not be.
pub struct Doubt {
    /// How many values came before it.
    pub position: u64,
    pub word: String,
    pub line: u64,
}

#[derive(Default)]
pub struct Precision {
    /// How many words were in full, not counting zeros, and how many were rounded.
    exact: u64,
    rounded: u64,
    /// Of the rounded words beyond doubt, the most places shown and the fewest that were right.
    span: Option<Rounding>,
    /// The first doubtful word for each number of right places, of which there are few.
    doubts: BTreeMap<Places, Doubt>,
    /// The only rounded word, if it is as short as `0.5`.
    stray: Option<Doubt>,
    /// The fewest significant digits of a rounded word and its line, and the most.
    coarsest: Option<(i32, u64)>,
    finest: i32,
}

impl Precision {
    pub fn add_exact(&mut self, value: &[u8]) {
        self.exact += u64::from(value.iter().any(|&byte| byte != 0));
    }

    pub fn add_rounded(&mut self, rounding: Rounding, token: &Token, position: u64) {
        let Rounding { shown, right } = rounding;
        let doubt = || Doubt { position, word: token.word.clone(), line: token.line };
        if self.is_doubtful(rounding, &token.word) {
            self.doubts.entry(right).or_insert_with(doubt);
        } else {
            let span = self.span.get_or_insert(rounding);
            span.shown = span.shown.combine(shown, i32::max);
            span.right = span.right.combine(right, i32::min);
        }
        let is_short = token.word.trim_start_matches(['+', '-']).len() <= "0.5".len();
        self.stray = (self.rounded == 0 && is_short).then(doubt);
        self.rounded += 1;
        self.finest = self.finest.max(shown.digits);
        if self.coarsest.is_none_or(|(digits, _)| shown.digits < digits) {
            self.coarsest = Some((shown.digits, token.line));
        }
    }

    /// A zero always is. So is a lone digit, until another one shows that such is the format.
    fn is_doubtful(&self, Rounding { shown, right }: Rounding, word: &str) -> bool {
        let is_lone_digit = shown == Places { decimals: 0, digits: 1 };
        shown.digits == 0
            || is_lone_digit && self.doubts.get(&right).is_none_or(|it| it.word == word)
    }

    pub fn is_full_so_far(&self) -> bool {
        self.exact > 0 && self.rounded == 0
    }

    pub fn showed_no_digit(&self) -> bool {
        self.rounded > 0 && self.exact == 0 && self.finest == 0
    }

    /// The first word that is wrong at the file's precision, though right at its own.
    pub fn first_too_coarse(&self) -> Option<&Doubt> {
        let unexplained = self.doubts.iter().filter(|it| !self.explains(*it.0)).map(|it| it.1);
        let stray = self.stray.as_ref().filter(|_| self.exact > 0);
        unexplained.chain(stray).min_by_key(|it| it.position)
    }

    /// Whether the file's way of printing can give a word with only these places right.
    fn explains(&self, places: Places) -> bool {
        let Some(Rounding { shown, right }) = self.span else { return self.exact == 0 };
        let is_like_f = shown.decimals <= right.decimals;
        let is_like_g = shown.digits <= right.digits;
        if is_like_f || is_like_g {
            is_like_f && places.decimals >= shown.decimals
                || is_like_g && places.digits >= shown.digits
        } else {
            // Formats are mixed, and the coarsest of them decides.
            places.decimals >= right.decimals || places.digits >= right.digits
        }
    }

    pub fn caveat(&self) -> Option<String> {
        let (digits, line) = self.coarsest?;
        let (values, digits) = (counted(self.rounded, "value"), counted(digits as u64, "digit"));
        Some(format!("{values} compared at the printed precision, down to {digits} on line {line}"))
    }
}

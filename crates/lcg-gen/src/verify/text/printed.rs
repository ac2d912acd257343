//! Whether a number, as some program printed it, is a given value.

use bytemuck::pod_read_unaligned;
use num_bigint::BigInt;
use parlcg::{ValueType, with_value_type};

use crate::args::number;
use crate::format;

#[derive(Debug, PartialEq)]
pub enum Likeness {
    Exact,
    /// A float that was printed short.
    Rounded(Rounding),
    Different,
    NoNumber,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounding {
    pub shown: Places,
    /// More than are shown if zeros would follow, which `%g` leaves out.
    pub right: Places,
}

/// A precision, as `%f` counts it and as `%g` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Places {
    pub decimals: i32,
    pub digits: i32,
}

impl Places {
    /// Of a decimal number with no capitals.
    fn of(word: &str) -> Option<Self> {
        let (significand, exponent) = word.split_once('e').unwrap_or((word, "0"));
        let fraction = significand.split_once('.').map_or(0, |it| it.1.len()) as i32;
        let decimals = fraction - i32::from(exponent.parse::<i16>().ok()?);
        Some(Self { decimals, digits: significant_digits(word).count() as i32 })
    }

    pub fn combine(self, other: Self, choose: fn(i32, i32) -> i32) -> Self {
        Self {
            decimals: choose(self.decimals, other.decimals),
            digits: choose(self.digits, other.digits),
        }
    }
}

fn significant_digits(word: &str) -> impl Iterator<Item = char> {
    word.chars().take_while(|&c| c != 'e').filter(char::is_ascii_digit).skip_while(|&c| c == '0')
}

/// How `word` compares with the value whose bytes are `expected`.
pub fn compare(word: &str, value_type: ValueType, expected: &[u8]) -> Likeness {
    let reads_back = |word: &str| {
        with_value_type!(value_type, T => {
            word.parse::<T>().is_ok_and(|it| bytemuck::bytes_of(&it) == expected)
        })
    };
    if reads_back(word) {
        return Likeness::Exact;
    }
    let (word, shortest) = (respelled(word), || format::show(value_type, expected));
    let float = match value_type {
        ValueType::F64 => pod_read_unaligned(expected),
        ValueType::F32 => pod_read_unaligned::<f32>(expected).into(),
        _ => return compare_integer(&word, &shortest(), expected.len()),
    };
    if reads_back(&word) {
        Likeness::Exact
    } else if word.contains("0x") {
        compare_hexadecimal(&word, float)
    } else {
        compare_decimal(&word, float, shortest)
    }
}

/// In small letters, and with an `e` before a decimal exponent. Fortran may write D or Q there, and
/// no letter at all before three digits.
fn respelled(word: &str) -> String {
    let mut word = word.to_ascii_lowercase().replace('−', "-");
    if word.contains("0x") {
        return word;
    }
    if let [.., b'0'..=b'9' | b'.', b'+' | b'-', _, _, b'0'..=b'9'] = word.as_bytes()
        && word.contains('.')
    {
        word.insert(word.len() - "+100".len(), 'e');
    }
    word.replace(['d', 'q'], "e")
}

/// Integers must be exact, though they may look like `4.8271e+04` or `0xBC8F`.
fn compare_integer(word: &str, expected: &str, bytes: usize) -> Likeness {
    let magnitude = word.strip_prefix(['+', '-']).unwrap_or(word);
    let number = match magnitude.strip_prefix("0x") {
        Some(hexadecimal) => number::digits(hexadecimal, 16),
        None => number::decimal(magnitude, 1),
    };
    let sign = BigInt::from(if word.starts_with('-') { -1 } else { 1 });
    // `%x` prints a negative number as its two's complement, and `%lx` widens it first.
    let is_complement = |number: &BigInt| {
        let below_zero = |bits: usize| (number - (BigInt::from(1) << bits)).to_string();
        word.starts_with("0x")
            && expected.starts_with('-')
            && [8 * bytes, 64].map(below_zero).iter().any(|it| it == expected)
    };
    match number {
        Ok(number) if (&sign * &number).to_string() == expected || is_complement(&number) => {
            Likeness::Exact
        }
        Err(_) if word.parse::<f64>().is_err() => Likeness::NoNumber,
        _ => Likeness::Different,
    }
}

/// What `%a` prints must be exact.
fn compare_hexadecimal(word: &str, expected: f64) -> Likeness {
    match hexfloat2::parse::<f64>(word) {
        Ok(found) if found.to_bits() == expected.to_bits() => Likeness::Exact,
        Ok(_) => Likeness::Different,
        Err(_) => Likeness::NoNumber,
    }
}

/// `shortest` gives the fewest digits that read back as `expected`.
fn compare_decimal(word: &str, expected: f64, shortest: impl Fn() -> String) -> Likeness {
    let Ok(found) = word.parse::<f64>() else { return Likeness::NoNumber };
    let Some(shown) = Places::of(word) else { return Likeness::Different };
    let rounds_to_it = |value: f64| {
        let rounded = match usize::try_from(shown.decimals) {
            Ok(decimals) => format!("{value:.decimals$}"),
            Err(_) => format!("{value:.0$e}", (shown.digits as usize).saturating_sub(1)),
        };
        rounded.parse() == Ok(found)
    };
    // C rounds a tie to even and Java rounds it up. The neighbours stand for both.
    let is_tie = || {
        shown.digits <= f64::DIGITS as i32
            && [expected.next_up(), expected.next_down()].into_iter().any(rounds_to_it)
    };
    if !(rounds_to_it(expected) || is_tie() || is_rounded_up_from(&shortest(), word)) {
        return Likeness::Different;
    }
    let decimals = -(2.0 * (found - expected).abs()).log10();
    let digits = decimals + expected.abs().log10().floor() + 1.0;
    let right = Places { decimals: decimals.floor() as i32, digits: digits.floor() as i32 };
    Likeness::Rounded(Rounding { shown, right: right.combine(shown, i32::max) })
}

/// Java and spreadsheets round the shortest digits, not the value, so a last 5 always goes up.
fn is_rounded_up_from(shortest: &str, word: &str) -> bool {
    let units = |word| significant_digits(word).collect::<String>().parse::<u64>().ok();
    let decimals = |word| Places::of(word).map(|it| it.decimals);
    let halfway = units(word).and_then(|it| it.checked_mul(10)?.checked_sub(5));
    shortest.starts_with('-') == word.starts_with('-')
        && decimals(shortest) == decimals(word).map(|it| it + 1)
        && halfway.is_some_and(|it| Some(it) == units(shortest))
}

#[cfg(test)]
mod tests {
    use self::Verdict::*;
    use super::*;

    /// A [`Likeness`], with only the digits shown of a rounding.
    #[derive(Debug, PartialEq)]
    enum Verdict {
        Exact,
        Rounded(i32),
        Different,
        NoNumber,
    }

    fn likeness<T: parlcg::Value>(word: &str, expected: T) -> Verdict {
        match compare(word, T::TYPE, bytemuck::bytes_of(&expected)) {
            Likeness::Exact => Exact,
            Likeness::Rounded(it) => Rounded(it.shown.digits),
            Likeness::Different => Different,
            Likeness::NoNumber => NoNumber,
        }
    }

    #[test]
    fn floats_are_compared_at_their_printed_precision() {
        let x = 0.7739560485559633;
        let cases = [
            ("7.739560485559633E-1", x, Exact),
            ("0.77395604855596334D+00", x, Exact),
            ("0.773956", x, Rounded(6)),
            ("0.773957", x, Different),
            ("0.7739", x, Different),
            ("0.7740", x, Rounded(4)),
            ("7.74e-01", x, Rounded(3)),
            ("0.7739560485559634", x, Different),
            ("-0.773956", x, Different),
            ("0.000000", 4e-7, Rounded(0)),
            ("0.000000", 6e-7, Different),
            ("1.000000", 0.9999996, Rounded(7)),
            ("1.23e+10", 12_345_678_901.0, Rounded(3)),
            ("1.24e+10", 12_345_678_901.0, Different),
            ("0.12", 0.125, Rounded(2)),
            ("0.13", 0.125, Rounded(2)),
            ("0.14", 0.125, Different),
            ("nan", x, Different),
            ("1e-99999", x, Different),
            ("0e-32768", x, Different),
            ("0.77x", x, NoNumber),
            ("0.1094070771596321", 0.10940707715963205, Rounded(16)),
            ("-0.1094070771596321", 0.10940707715963205, Different),
            ("0.1094070771596322", 0.10940707715963205, Different),
            ("0.15-124", 1.5e-125, Exact),
            ("-1.5+125", -1.5e125, Exact),
            ("1.5Q+00", 1.5, Exact),
            ("1.5-12", 1.5e-12, NoNumber),
            ("0x1.8p-1", 0.75, Exact),
            ("-0XC.0P-4", -0.75, Exact),
            ("0x0p+0", 0.0, Exact),
            ("0x1.8000000000001p-1", 0.75, Different),
            ("0x1.8p", 0.75, NoNumber),
        ];
        for (word, expected, want) in cases {
            assert_eq!(likeness(word, expected), want, "{word}");
        }
        assert_eq!(likeness("0.10000000149011612", 0.1f32), Exact);
        assert_eq!(likeness("0.10000001", 0.1f32), Different);
    }

    #[test]
    fn integers_are_never_rounded() {
        for word in ["48271", "+048271", "48271.0", "4.827100000000000000e+04", "0xBC8F"] {
            assert_eq!(likeness(word, 48_271u32), Exact, "{word}");
        }
        for word in ["4.83e4", "48271.5", "-48271", "4295015567"] {
            assert_eq!(likeness(word, 48_271u32), Different, "{word}");
        }
        assert_eq!(likeness("9007199254740992.0", 9_007_199_254_740_993u64), Different);
        assert_eq!(likeness("0xfffffffb", -5i32), Exact);
        assert_eq!(likeness("0xfffffffffffffffb", -5i32), Exact);
        assert_eq!(likeness("0xfffffffb", -5i64), Different);
        assert_eq!(likeness("4294967291", -5i32), Different);
        assert_eq!(likeness("0x100000005", 5i32), Different);
        assert_eq!(likeness("−5", -5i32), Exact);
        assert_eq!(likeness("value", 5u32), NoNumber);
    }
}

//! Whether a number, as some program printed it, is a given value.

use bytemuck::pod_read_unaligned;
use num_bigint::BigInt;
use parlcg::{ValueType, with_value_type};

use crate::args::number;

#[derive(Debug, PartialEq)]
pub enum Likeness {
    Exact,
    /// A float, rounded to this many significant digits.
    Rounded(usize),
    Different,
    NoNumber,
}

/// How `word` compares with the value whose bytes are `expected`.
pub fn compare(word: &str, value_type: ValueType, expected: &[u8]) -> Likeness {
    let reads_back = with_value_type!(value_type, T => {
        word.parse::<T>().is_ok_and(|it| bytemuck::bytes_of(&it) == expected)
    });
    if reads_back {
        return Likeness::Exact;
    }
    let word = word.to_ascii_lowercase().replace('−', "-");
    // Fortran writes an exponent with D.
    let float = || word.replace('d', "e");
    match value_type {
        ValueType::F64 => {
            compare_float(&float(), pod_read_unaligned(expected), |it| it.parse().ok())
        }
        ValueType::F32 => {
            let expected = pod_read_unaligned::<f32>(expected).into();
            compare_float(&float(), expected, |it| it.parse::<f32>().ok().map(f64::from))
        }
        _ => compare_integer(&word, &crate::format::show(value_type, expected)),
    }
}

/// Integers must be exact, though they may look like `4.8271e+04` or `0xBC8F`.
fn compare_integer(word: &str, expected: &str) -> Likeness {
    let magnitude = word.strip_prefix(['+', '-']).unwrap_or(word);
    let number = match magnitude.strip_prefix("0x") {
        Some(hexadecimal) => number::digits(hexadecimal, 16),
        None => number::decimal(magnitude, 1),
    };
    let sign = BigInt::from(if word.starts_with('-') { -1 } else { 1 });
    match number {
        Ok(number) if (&sign * &number).to_string() == expected => Likeness::Exact,
        Err(_) if word.parse::<f64>().is_err() => Likeness::NoNumber,
        _ => Likeness::Different,
    }
}

/// `read` gives the nearest value of the file's type.
fn compare_float(word: &str, expected: f64, read: fn(&str) -> Option<f64>) -> Likeness {
    let Ok(found) = word.parse::<f64>() else { return Likeness::NoNumber };
    if read(word).is_some_and(|it| it.to_bits() == expected.to_bits()) {
        return Likeness::Exact;
    }
    let (significand, exponent) = word.split_once('e').unwrap_or((word, "0"));
    let digits =
        significand.bytes().filter(u8::is_ascii_digit).skip_while(|&it| it == b'0').count();
    let fraction = significand.split_once('.').map_or(0, |it| it.1.len()) as i32;
    let Ok(exponent) = exponent.parse::<i16>() else { return Likeness::Different };
    let rounds_to_it = |value: f64| {
        let rounded = match usize::try_from(fraction - i32::from(exponent)) {
            Ok(decimals) => format!("{value:.decimals$}"),
            Err(_) => format!("{value:.0$e}", digits.saturating_sub(1)),
        };
        rounded.parse() == Ok(found)
    };
    // C rounds a tie to even and Java rounds it up. The neighbours stand for both.
    let is_tie = || [expected.next_up(), expected.next_down()].into_iter().any(rounds_to_it);
    if rounds_to_it(expected) || digits <= f64::DIGITS as usize && is_tie() {
        Likeness::Rounded(digits)
    } else {
        Likeness::Different
    }
}

#[cfg(test)]
mod tests {
    use super::Likeness::*;
    use super::*;

    fn likeness<T: parlcg::Value>(word: &str, expected: T) -> Likeness {
        compare(word, T::TYPE, bytemuck::bytes_of(&expected))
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
        assert_eq!(likeness("−5", -5i32), Exact);
        assert_eq!(likeness("value", 5u32), NoNumber);
    }
}

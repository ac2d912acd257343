//! The normal and exponential quantiles, to the bit. The coefficients are read as text.

use std::fmt::Debug;
use std::str::FromStr;
use std::sync::LazyLock;

use num_traits::{Float, FloatConst, NumCast};

use super::Generator;

const TABLES: &str = include_str!("../../../crates/parlcg-core/src/distributions/tables.rs");

/// `f32` or `f64`.
pub trait Precision: Float + FloatConst + 'static {
    /// The bits in the type, and in the word that a value is made from.
    const WIDTH: i32;

    /// The coefficients of the normal's pieces, and those of the logarithm, one to a row.
    fn tables() -> &'static [Vec<Vec<Self>>; 2];
    /// The next word.
    fn word(generator: &mut Generator) -> u64;
    /// The next float in [0, 1).
    fn unit(generator: &mut Generator) -> Self;
    /// The greatest value below this one.
    fn below(self) -> Self;
    /// The IEEE 754 pattern.
    fn bits(self) -> u128;
}

macro_rules! impl_precision {
    ($float:ident, $word:ident, $normal:literal, $logarithm:literal) => {
        impl Precision for $float {
            const WIDTH: i32 = $word::BITS as i32;

            fn tables() -> &'static [Vec<Vec<Self>>; 2] {
                static PARSED: LazyLock<[Vec<Vec<$float>>; 2]> =
                    LazyLock::new(|| [$normal, $logarithm].map(table));
                &PARSED
            }
            fn word(generator: &mut Generator) -> u64 {
                generator.$word().into()
            }
            fn unit(generator: &mut Generator) -> Self {
                generator.$float()
            }
            fn below(self) -> Self {
                self.next_down()
            }
            fn bits(self) -> u128 {
                self.to_bits().into()
            }
        }
    };
}
impl_precision!(f32, u32, "NORMAL_F32", "LOGARITHM_F32");
impl_precision!(f64, u64, "NORMAL_F64", "LOGARITHM_F64");

fn table<F: FromStr<Err: Debug>>(name: &str) -> Vec<Vec<F>> {
    let lines = TABLES.lines().skip_while(|line| !line.contains(name)).skip(1);
    let row = |line: &str| {
        line.trim_matches([' ', '[', ']', ',']).split(", ").map(|x| x.parse().unwrap()).collect()
    };
    lines.take_while(|line| line.starts_with(' ')).map(row).collect()
}

fn nearest<F: Float>(x: impl NumCast) -> F {
    F::from(x).unwrap()
}

fn horner<'a, F: Precision>(coefficients: impl DoubleEndedIterator<Item = &'a F>, x: F) -> F {
    coefficients.rev().fold(F::zero(), |sum, &coefficient| sum * x + coefficient)
}

/// Φ⁻¹((`word` + ½) / 2^w).
pub fn normal<F: Precision>(word: u64) -> F {
    let upper = word >> (F::WIDTH - 1) == 1;
    let signed = word as i128 - if upper { 1 << F::WIDTH } else { 0 };
    let tail = (nearest::<F>(signed) + nearest(0.5)).abs();
    let octave = (-1..F::WIDTH).rfind(|&e| nearest::<F>(2).powi(e) <= tail).unwrap();
    let sixteenths = (tail / nearest::<F>(2).powi(octave) - F::one()) * nearest(16);
    let piece = 16 * (F::WIDTH - 1 - octave) - sixteenths.to_i32().unwrap();
    let x = (sixteenths.fract() - nearest(0.5)) / nearest(16);
    let lower = horner(F::tables()[0][piece as usize].iter(), x);
    if upper { -lower } else { lower }
}

/// -ln(1 - (`word` + ½) / 2^w).
pub fn exponential<F: Precision>(word: u64) -> F {
    let two = nearest::<F>(2);
    let probability = |word: u64| (nearest::<F>(word) + nearest(0.5)) / two.powi(F::WIDTH);
    let (mut rest, mut doublings) = (probability((u64::MAX >> (64 - F::WIDTH)) - word), 0);
    while rest * two < F::SQRT_2() {
        (rest, doublings) = (rest * two, doublings + 1);
    }
    let f = if doublings == 0 { -probability(word) } else { rest - F::one() };
    nearest::<F>(doublings) * F::LN_2() - (f + f * f * horner(F::tables()[1].iter().flatten(), f))
}

//! The two float types, and their coefficients, which are read as text.

use std::fmt::Debug;
use std::str::FromStr;
use std::sync::LazyLock;

use num_traits::{Float, FloatConst};

use super::Generator;

const TABLES: &str = include_str!("../../../crates/parlcg-core/src/math/tables.rs");

pub static STIRLING_ERRORS: LazyLock<Vec<f64>> =
    LazyLock::new(|| table(" STIRLING_ERRORS_F64:").concat());

/// The coefficients for one type.
#[allow(missing_docs, reason = "each is named for its table")]
pub struct Coefficients<F> {
    pub normal: Vec<Vec<F>>,
    pub logarithm: Vec<F>,
    pub exp: Vec<F>,
    pub ln_2_parts: Vec<F>,
    pub atanh: Vec<F>,
}

/// `f32` or `f64`.
pub trait Precision: Float + FloatConst + 'static {
    /// The bits in the type, and in the word that a value is made from.
    const WIDTH: i32;

    /// The tables.
    fn tables() -> &'static Coefficients<Self>;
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
    ($float:ident, $word:ident, $suffix:literal) => {
        impl Precision for $float {
            const WIDTH: i32 = $word::BITS as i32;

            fn tables() -> &'static Coefficients<Self> {
                static PARSED: LazyLock<Coefficients<$float>> = LazyLock::new(|| {
                    let rows = |name| table(&format!(" {name}_{}:", $suffix));
                    let [logarithm, exp, ln_2_parts, atanh] =
                        ["LOGARITHM", "EXP", "LN_2_PARTS", "ATANH"].map(|name| rows(name).concat());
                    Coefficients { normal: rows("NORMAL"), logarithm, exp, ln_2_parts, atanh }
                });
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
impl_precision!(f32, u32, "F32");
impl_precision!(f64, u64, "F64");

fn table<F: FromStr<Err: Debug>>(name: &str) -> Vec<Vec<F>> {
    let lines = TABLES.lines().skip_while(|line| !line.contains(name)).skip(1);
    let row = |line: &str| {
        line.trim_matches([' ', '[', ']', ',']).split(", ").map(|x| x.parse().unwrap()).collect()
    };
    lines.take_while(|line| line.starts_with(' ')).map(row).collect()
}

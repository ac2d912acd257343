//! The limits and the polynomials of the core.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, TAU};

use parlcg_core::internal::constants::*;
use parlcg_core::internal::normal;

use super::literal::{Literal, constant, list, table};

pub fn limits() -> String {
    let greatest_normal = (normal::quantile(u32::MAX), normal::quantile(u64::MAX));
    [
        constant("golden", GOLDEN),
        constant("tau", TAU),
        constant("most_attempts", MOST_ATTEMPTS),
        constant("least_parameter", LEAST),
        constant("greatest_parameter", GREATEST),
        constant("least_geometric_probability", LEAST_PROBABILITY),
        constant("greatest_mean", GREATEST_MEAN),
        constant("searched_below", SEARCHED_BELOW),
        constant("search_end", SEARCH_END),
        constant("normal_reach", normal::REACH),
        constant("exponential_reach", EXPONENTIAL_REACH),
        constant("sum_digits", DIGITS as i32),
        constant("sum_term_limit", TERM_LIMIT),
        by_type("greatest_normal", greatest_normal),
        by_type("least_exponential", (exponential_quantile(0), exponential_quantile(0))),
        by_type("greatest_exponential", (exponential_quantile(!0), exponential_quantile(!0))),
    ]
    .concat()
}

pub fn series() -> String {
    [
        constant("ln_2", LN_2),
        constant("log2_e", LOG2_E),
        constant("root_half", FRAC_1_SQRT_2),
        constant("tabled_stirling_errors", STIRLING_ERRORS_F64.len() as i32),
        by_type("ln_2_high", (LN_2_PARTS_F32[0], LN_2_PARTS_F64[0])),
        by_type("ln_2_low", (LN_2_PARTS_F32[1], LN_2_PARTS_F64[1])),
        polynomials("exp", &EXP_F32, &EXP_F64),
        polynomials("logarithm", &LOGARITHM_F32, &LOGARITHM_F64),
        polynomials("atanh", &ATANH_F32, &ATANH_F64),
        polynomials("stirling", &STIRLING_SERIES.map(|term| term as f32), &STIRLING_SERIES),
        table("double", "stirling_errors", STIRLING_ERRORS_F64.into_iter().map(f64::literal)),
    ]
    .concat()
}

fn by_type(name: &str, (single, double): (f32, f64)) -> String {
    let values = format!("{} : {}", f64::from(single).literal(), double.literal());
    format!("template <class F>\ninline constexpr double {name} = sizeof(F) == 4 ? {values};\n")
}

fn polynomials(name: &str, singles: &[f32], doubles: &[f64]) -> String {
    let of = |real: &str, terms: String| {
        format!(
            "PARLCG_INLINE {real} {name}_series({real} x) {{\n    \
             return polynomial(x, {terms});\n}}\n"
        )
    };
    of("f32", list(singles)) + &of("f64", list(doubles))
}

//! The limits and the polynomials of the core.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E, TAU};

use parlcg_core::internal::constants::*;
use parlcg_core::internal::{normal, tally};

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
        constant("tally_header", tally::TALLY_HEADER as i32),
        constant("tally_term_bits", tally::TERM_BITS),
        constant("least_tally_bound", tally::BOUNDS[0]),
        constant("greatest_tally_bound", tally::BOUNDS[1]),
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
        constant("half_pi", FRAC_PI_2),
        constant("half_pi_word", HALF_PI_WORD),
        constant("quadrants_per_radian", FRAC_2_PI),
        by_type("greatest_near_angle", (NEAR_ANGLES[0] as f32, NEAR_ANGLES[1])),
        (0..4)
            .map(|at| {
                by_type(&format!("half_pi_{at}"), (HALF_PI_PARTS_F32[at], HALF_PI_PARTS_F64[at]))
            })
            .collect(),
        table("uint64_t", "two_over_pi", TWO_OVER_PI.into_iter().map(u64::literal)),
        in_pairs("exp", &EXP_F32) + &in_pairs("exp", &EXP_F64),
        in_pairs("atanh", &ATANH_F32) + &in_pairs("atanh", &ATANH_F64),
        in_pairs("sine", &SINE_F32) + &in_pairs("sine", &SINE_F64),
        in_pairs("cosine", &COSINE_F32) + &in_pairs("cosine", &COSINE_F64),
        in_pairs("atanh_tail", &ATANH_TAIL_F64),
        in_pairs("short_log2", &SHORT_LOG2_F64),
        in_pairs("short_exp2", &SHORT_EXP2_F64),
    ]
    .concat()
}

fn by_type(name: &str, (single, double): (f32, f64)) -> String {
    let values = format!("{} : {}", f64::from(single).literal(), double.literal());
    format!("template <class F>\ninline constexpr double {name} = sizeof(F) == 4 ? {values};\n")
}

fn polynomials(name: &str, singles: &[f32], doubles: &[f64]) -> String {
    [
        function(name, "series", "polynomial", singles),
        function(name, "series", "polynomial", doubles),
    ]
    .concat()
}

fn in_pairs<T: Literal>(name: &str, terms: &[T]) -> String {
    function(name, "in_pairs", "in_pairs", terms)
}

/// The C++ function that gives `terms` to that `method`.
fn function<T: Literal>(name: &str, suffix: &str, method: &str, terms: &[T]) -> String {
    let (real, terms) = (format!("f{}", 8 * size_of::<T>()), list(terms));
    format!(
        "PARLCG_INLINE {real} {name}_{suffix}({real} x) {{\n    return {method}(x, {terms});\n}}\n"
    )
}

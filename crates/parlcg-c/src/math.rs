//! The elementary functions.

use parlcg::Float;
use parlcg::internal::{rounds_to_nearest, with_default_float_mode};
use parlcg_core::internal::{Elementary, are_everyday};

/// Reading the whole mode takes an AMD processor longer than most of these functions do. For
/// arguments of everyday size, only its rounding can change the result.
#[inline(always)]
fn value<F: Float>(function: Elementary, x: F, y: F) -> F {
    if are_everyday(x, y) && rounds_to_nearest() {
        function.of(x, y)
    } else {
        in_any_mode(function, x, y)
    }
}

#[inline(never)]
fn in_any_mode<F: Float>(function: Elementary, x: F, y: F) -> F {
    with_default_float_mode(|| function.of(x, y))
}

/// e to the power `x`. This and the functions like it give the same bits everywhere, within 2 units in
/// the last place. They have the results of <math.h> for zeros, infinities and NaN, and never set `errno`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_exp(x: f64) -> f64 {
    value(Elementary::Exp, x, x)
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_expf(x: f32) -> f32 {
    value(Elementary::Exp, x, x)
}

/// The natural logarithm.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_log(x: f64) -> f64 {
    value(Elementary::Log, x, x)
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_logf(x: f32) -> f32 {
    value(Elementary::Log, x, x)
}

/// The sine of `x` radians.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_sin(x: f64) -> f64 {
    value(Elementary::Sin, x, x)
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_sinf(x: f32) -> f32 {
    value(Elementary::Sin, x, x)
}

/// The cosine of `x` radians.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_cos(x: f64) -> f64 {
    value(Elementary::Cos, x, x)
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_cosf(x: f32) -> f32 {
    value(Elementary::Cos, x, x)
}

/// `x` to the power `y`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_pow(x: f64, y: f64) -> f64 {
    value(Elementary::Pow, x, y)
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_powf(x: f32, y: f32) -> f32 {
    value(Elementary::Pow, x, y)
}

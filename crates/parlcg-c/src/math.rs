//! The elementary functions.

use parlcg::internal::with_default_float_mode as in_default_mode;
use parlcg::math;

/// e to the power `x`. This and the functions like it give the same bits everywhere, within 2 units in
/// the last place. They have the results of <math.h> for zeros, infinities and NaN, and never set `errno`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_exp(x: f64) -> f64 {
    in_default_mode(|| math::exp(x))
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_expf(x: f32) -> f32 {
    in_default_mode(|| math::exp(x))
}

/// The natural logarithm.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_log(x: f64) -> f64 {
    in_default_mode(|| math::log(x))
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_logf(x: f32) -> f32 {
    in_default_mode(|| math::log(x))
}

/// The sine of `x` radians.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_sin(x: f64) -> f64 {
    in_default_mode(|| math::sin(x))
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_sinf(x: f32) -> f32 {
    in_default_mode(|| math::sin(x))
}

/// The cosine of `x` radians.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_cos(x: f64) -> f64 {
    in_default_mode(|| math::cos(x))
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_cosf(x: f32) -> f32 {
    in_default_mode(|| math::cos(x))
}

/// `x` to the power `y`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_pow(x: f64, y: f64) -> f64 {
    in_default_mode(|| math::pow(x, y))
}

/// The same for `float`.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_powf(x: f32, y: f32) -> f32 {
    in_default_mode(|| math::pow(x, y))
}

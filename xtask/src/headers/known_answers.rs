//! What the C++ self-test must find: the core's checksum of some items' draws, by distribution.

use anyhow::Result;
use parlcg_core::internal::constants::mix;
use parlcg_core::prelude::*;
use parlcg_core::*;

use super::literal::{Literal, constant};

const SEED: u32 = 42;
const ITEMS: u32 = 1000;
/// They take each way of reducing an angle.
const REACHES: [f64; 3] = [8.0, 1024.0, 1e9];

/// The lines for distributions with the same arguments in Rust and in C++.
macro_rules! answers {
    ($value:ty: $($cpp:literal = $rust:ident :: $new:ident ($($argument:expr),+)),+ $(,)?) => {
        [$(answer(
            format!("{}<{}>({})", $cpp, <$value>::CPP_TYPE, stringify!($($argument),+)),
            &$rust::<$value>::$new($($argument),+)?,
        )),+]
        .concat()
    };
}

/// The arguments are exact in `f32`, and choose each method that a distribution has.
macro_rules! float_answers {
    ($float:ty) => {
        answers! {
            $float:
            "uniform" = Uniform::new(-1.5, 2.75),
            "normal" = Normal::new(170.0, 9.25),
            "lognormal" = LogNormal::new(0.25, 0.75),
            "exponential" = Exponential::with_scale(49.0),
            "weibull" = Weibull::new(1.5),
            "gamma" = Gamma::new(0.75, 3.0),
            "chisquare" = ChiSquared::new(5.0),
            "standard_t" = StudentT::new(3.0),
            "beta" = Beta::new(0.5, 0.75),
            "beta" = Beta::new(2.5, 5.0),
            "truncated_normal" = TruncatedNormal::new(-1.0, 1.25, 0.0, 1.0),
            "truncated_normal" = TruncatedNormal::new(-1.0, 9.0, 0.5, 3.0),
            "truncated_normal" = TruncatedNormal::new(9.0, 99.0, 0.5, 3.0),
        }
    };
}

pub fn of_every_distribution() -> Result<String> {
    let counts = answers! {
        u64:
        "integers" = Uniform::new(5, 1000003),
        "bernoulli" = Bernoulli::new(0.3),
        "geometric" = Geometric::new(0.01),
        "binomial" = Binomial::new(20, 0.3),
        "binomial" = Binomial::new(1000, 0.7),
        "poisson" = Poisson::new(4.5),
        "poisson" = Poisson::new(250.0),
    };
    Ok([
        &constant("known_seed", SEED),
        &constant("known_items", ITEMS),
        "\ntemplate <class Check>\nPARLCG_LONG void for_each_known_answer(Check check) {\n",
        &float_answers!(f32),
        &float_answers!(f64),
        &counts,
        &REACHES.map(|it| probe::<f32>(it) + &probe::<f64>(it)).concat(),
        "}",
    ]
    .concat())
}

fn answer(cpp: String, distribution: &impl Distribution) -> String {
    line(cpp, |mut rng| rng.draw(distribution))
}

/// As in `detail/probe.hpp`.
fn probe<F: Float + Literal>(reach: f64) -> String {
    line(format!("probe<{}>({reach:?})", F::CPP_TYPE), |mut rng| {
        let [first, y, height]: [F; 3] = rng.direction();
        let x = F::from_f64(first.to_f64().abs()) * F::from_f64(reach);
        let results =
            [math::exp(x), math::log(x), math::sin(x), math::cos(x), math::pow(x, y), height];
        results.iter().fold(0, |digest, it| mix(digest) ^ Into::<u128>::into(it.to_word()) as u64)
    })
}

fn line<T: Value>(cpp: String, draw: impl Fn(Pcg64Dxsm) -> T) -> String {
    let key = Key::new(SEED.into());
    let of_item = |id: u32| Checksum::of_value(id.into(), draw(key.item(id.into())));
    let checksum = u128::from((0..ITEMS).map(of_item).sum::<Checksum>());
    format!("    check(distributions::{cpp}, {});\n", (checksum as u64).literal())
}

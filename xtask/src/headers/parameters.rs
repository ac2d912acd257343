//! The parameters of each generator: its name, recurrence, seeds and substreams.

use anyhow::Result;
use parlcg_core::internal::{Mrg, Recurrence, period_bound};
use parlcg_core::{Algorithm, Lcg, Substreams};

use super::literal::{Literal, constant};

pub fn of_every_generator() -> Result<String> {
    let mut text = String::new();
    for &algorithm in Algorithm::NAMED {
        let lcg = algorithm.seed(algorithm.default_seed())?.parameters();
        let recurrence = lcg.map(|lcg| recurrence(algorithm, lcg)).unwrap_or_default();
        text += &parameters(algorithm, &recurrence)?;
    }
    text += &parameters(Algorithm::Lcg(Lcg::new(1, 1, 2)?), "")?;
    text += &constant("pcg32_default_stream", Algorithm::Pcg32.seed(0)?.state()[1] as u64 >> 1);
    Ok(text + &mrg()?)
}

fn parameters(algorithm: Algorithm, recurrence: &str) -> Result<String> {
    let name = algorithm.name();
    let substreams = Substreams::standard(&algorithm.seed(1)?);
    let check = match (algorithm.seed(-1), algorithm.seed(u128::MAX)) {
        (Ok(_), _) => "to_i64_or_u64",
        (_, Ok(_)) => "to_u128",
        _ => "to_u64",
    };
    Ok([
        &format!("struct {name}_parameters {{\n"),
        &format!("    PARLCG_INLINE static constexpr const char* name() {{ return {name:?}; }}\n"),
        recurrence,
        &member("default_seed", algorithm.default_seed().to_string().parse()?),
        &member("substream_length", substreams.map_or(0, |it| it.length())),
        "    PARLCG_INLINE static uint128 seed_bits_of(whole_number seed) ",
        &format!("{{ return seed.{check}(\"the seed\"); }}\n}};\n\n"),
    ]
    .concat())
}

fn recurrence(algorithm: Algorithm, lcg: Lcg) -> String {
    // A PCG's increment is part of its state.
    let is_pcg = algorithm.seed_pcg_stream(0, 0).is_ok();
    let increment = if is_pcg { String::new() } else { member("increment", lcg.increment()) };
    member("multiplier", lcg.multiplier())
        + &increment
        + &member("largest_state", lcg.largest_state())
}

/// A function, as device code cannot read a constant of class type.
fn member(name: &str, value: u128) -> String {
    let value = value.literal();
    format!("    PARLCG_INLINE static constexpr uint128 {name}() {{ return {value}; }}\n")
}

fn mrg() -> Result<String> {
    let component = |name: &str, place: usize| {
        let (modulus, [.., [oldest, middle, newest]]) = (Mrg::MODULI[place], Mrg.one_step()[place]);
        format!(
            "struct mrg_{name}_component {{\n    static constexpr uint32_t modulus = {modulus}U, \
             oldest = {oldest}U, middle = {middle}U, newest = {newest}U;\n}};\n"
        )
    };
    let period = period_bound(&Algorithm::Mrg32k3a.seed(0)?);
    let (high, low) = (period.high.literal(), period.low.literal());
    let period = format!("PARLCG_INLINE step_count mrg_period() {{ return {{{high}, {low}}}; }}\n");
    Ok(component("first", 0) + &component("second", 1) + &period)
}

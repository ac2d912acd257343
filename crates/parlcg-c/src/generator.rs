//! Any generator as a plain value, for a program that steps and jumps by itself.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use parlcg::{Algorithm, AnyGenerator, Lcg};
use parlcg_core::internal::Move;

use crate::arguments::{given, put, text};
use crate::status::{Result, Status, bad_argument, report, report_rounded};
use crate::warnings::warn_of_seed;

/// A named generator or an LCG, at one place in its sequence. It is plain data, so copy it or write
/// it to a checkpoint as it is.
#[repr(C)]
pub struct Generator {
    /// The numbers of `lcg-gen --state`, which you may read and set. An LCG's is `state[0]`. Each
    /// of the two of `pcg64` and `pcg64dxsm` takes two elements, the low one first.
    state: [u64; 6],
    /// The a, c and m of your own LCG.
    lcg: [u64; 3],
    /// Which generator it is. It is 0 until it is set.
    kind: u64,
}

/// The other kinds count from 1 through [`Algorithm::NAMED`].
const OWN_LCG: u64 = 1000;

/// A named generator, such as "mcnp", seeded as its original is.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_generator_new(
    name: *const c_char,
    seed: u64,
    out: Option<&mut MaybeUninit<Generator>>,
) -> Status {
    report(|| {
        // SAFETY: the contract is the same.
        let algorithm = unsafe { algorithm_named(name) }?;
        let kind = Algorithm::NAMED.iter().take_while(|&&it| it != algorithm).count() as u64 + 1;
        put(out, || Ok(Generator { state: state_of(&seeded(algorithm, seed)?), lcg: [0; 3], kind }))
    })
}

/// x -> (a x + c) mod m. An `m` of 0 means 2^64.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_generator_new_lcg(
    a: u64,
    c: u64,
    m: u64,
    seed: u64,
    out: Option<&mut MaybeUninit<Generator>>,
) -> Status {
    report(|| {
        let state = state_of(&seeded(own_lcg([a, c, m])?, seed)?);
        put(out, || Ok(Generator { state, lcg: [a, c, m], kind: OWN_LCG }))
    })
}

/// Takes a step, and gives the bits of what the original's main function returns, without a sign. For
/// your own LCG that is the new state. A state that a step leaves as it is, such as 0, is refused.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_generator_next(
    generator: Option<&mut Generator>,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    report_rounded(move || put(out, || advance(generator, Move::Native)))
}

/// The next value in [0, 1), as the original makes it.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_generator_uniform(
    generator: Option<&mut Generator>,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    report_rounded(move || put(out, || advance(generator, Move::Uniform).map(f64::from_bits)))
}

/// Skips so many steps, in time that grows with their logarithm.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_generator_jump(generator: Option<&mut Generator>, steps: u64) -> Status {
    report_rounded(move || advance(generator, Move::Jump(steps)).map(drop))
}

pub unsafe fn algorithm_named(name: *const c_char) -> Result<Algorithm> {
    // SAFETY: the caller's strings end in a zero.
    let name = unsafe { text(name, "the generator's name") }?;
    Algorithm::from_name(name).ok_or_else(|| {
        let names = Vec::from_iter(Algorithm::NAMED.iter().map(|it| it.name())).join(", ");
        bad_argument(format!("there is no generator {name:?}: choose from {names}"))
    })
}

#[inline]
pub fn own_lcg([a, c, m]: [u64; 3]) -> Result<Algorithm> {
    let modulus = u128::from(m.wrapping_sub(1)) + 1;
    Ok(Algorithm::Lcg(Lcg::new(a.into(), c.into(), modulus)?))
}

pub fn seeded(algorithm: Algorithm, seed: u64) -> Result<AnyGenerator> {
    let start = algorithm.seed(seed)?;
    warn_of_seed(algorithm, seed);
    Ok(start)
}

#[inline(always)]
fn advance(generator: Option<&mut Generator>, step: Move) -> Result<u64> {
    let Generator { state, lcg, kind } = given(generator, "the generator")?;
    let algorithm = match Algorithm::NAMED.get((*kind as usize).wrapping_sub(1)) {
        Some(&named) => named,
        None if *kind == OWN_LCG => own_lcg(*lcg)?,
        None => return Err(bad_argument("the generator is damaged, or was never set")),
    };
    let word = |at: usize| u128::from(state[at]);
    let (bits, after) = match algorithm {
        Algorithm::Pcg64Dxsm | Algorithm::Pcg64 => {
            step.from(algorithm, &[word(1) << 64 | word(0), word(3) << 64 | word(2)])
        }
        Algorithm::Pcg32 => step.from(algorithm, &[word(0), word(1)]),
        Algorithm::Mrg32k3a => step.from(algorithm, &state.map(u128::from)),
        _ => step.from(algorithm, &[word(0)]),
    }?;
    let before = *state;
    store(algorithm, &after, state);
    if *state == before && !matches!(step, Move::Jump(_)) {
        return Err(bad_argument(
            "the generator would repeat one value for ever: set another state",
        ));
    }
    Ok(bits)
}

fn state_of(rng: &AnyGenerator) -> [u64; 6] {
    let mut state = [0; 6];
    store(rng.algorithm(), &rng.state(), &mut state);
    state
}

#[inline(always)]
fn store(algorithm: Algorithm, numbers: &[u128], state: &mut [u64; 6]) {
    if matches!(algorithm, Algorithm::Pcg64Dxsm | Algorithm::Pcg64) {
        for (halves, &number) in state.as_chunks_mut().0.iter_mut().zip(numbers) {
            *halves = [number as u64, (number >> 64) as u64];
        }
    } else {
        state.iter_mut().zip(numbers).for_each(|(word, &number)| *word = number as u64);
    }
}

//! A weighted sample without replacement: the elements whose exponential over their weight is least.

use parlcg_core::internal::{greatest_weight, table_len};

use super::settings::Cpu;
use crate::array::Array;
use crate::error::require;
use crate::varying::Refusal;
use crate::{Error, ParameterError, Result};

/// Writes to `out` a sample for each row of `n` `weights`, which are on the host. `exponentials` has a
/// standard one for each weight.
///
/// # Errors
/// If a row has a wrong weight, or fewer above 0 than a sample has elements.
pub fn sample(exponentials: &[f64], weights: &Array, n: usize, out: &mut [u64]) -> Result<()> {
    table_len(n, 0)?;
    require!(n > 0 || out.is_empty(), "there is nothing to choose from");
    let Some(rows) = exponentials.len().checked_div(n).filter(|&it| it > 0) else { return Ok(()) };
    let (k, vectors) = (out.len() / rows, Cpu::single().vectors);
    let mut ratios = crate::memory::zeroed(n)?;
    let mut least = Vec::new();
    for (row, exponentials) in exponentials.chunks_exact(n).enumerate() {
        weights.read((row * n) as u64, true, &mut ratios);
        let divided = vectors.run(
            #[inline(always)]
            || divide(exponentials, &mut ratios),
        );
        divided.map_err(|cause| match rows {
            1 => cause.into(),
            _ => Error::parameter(Refusal { position: row as u64, cause: cause.into() }),
        })?;
        find_least(&ratios, k, &mut least);
        if least.len() < k {
            let place = if rows == 1 { String::new() } else { format!(" in row {row}") };
            let found = least.len();
            return Err(Error::parameter(format!(
                "a sample of {k} needs as many weights above 0, not {found}{place}"
            )));
        }
        out[row * k..].iter_mut().zip(&least).for_each(|(to, it)| *to = it.1);
    }
    Ok(())
}

/// Stands for the ratio of a weight of 0.
const NEVER: u64 = u64::MAX;

/// Replaces the bits of each weight by a number that orders as its ratio does: the bits of a float
/// whose exponent has the sign's bit too, so that no ratio overflows or underflows.
#[inline(always)]
fn divide(exponentials: &[f64], bits: &mut [u64]) -> Result<(), ParameterError> {
    const FRACTION: u64 = (1 << 52) - 1;
    const LIFT: u64 = 52;
    greatest_weight(bits.len(), |at| bits[at])?;
    for (bits, exponential) in bits.iter_mut().zip(exponentials) {
        // The bits of a subnormal number are the integer that is 2^1074 times as great.
        let (normal, lift) = match *bits {
            small @ ..=FRACTION => ((small as i64 as f64).to_bits().wrapping_sub(1022 << 52), 0),
            large => (large, LIFT),
        };
        let fraction = f64::from_bits(normal & FRACTION | 1f64.to_bits());
        let raised = (2046 + LIFT).wrapping_sub((normal >> 52) + lift) << 52;
        let ratio = (exponential / fraction).to_bits().wrapping_add(raised);
        *bits = if *bits << 1 == 0 { NEVER } else { ratio };
    }
    Ok(())
}

/// Gives `least` up to `k` ratios with their positions, in order. Of equal ones the first comes first.
fn find_least(ratios: &[u64], k: usize, least: &mut Vec<(u64, u64)>) {
    let keep_k = |least: &mut Vec<(u64, u64)>| {
        let bound = least.select_nth_unstable(k).1.0;
        least.truncate(k);
        bound
    };
    least.clear();
    let mut bound = NEVER;
    for (position, &ratio) in (0..).zip(ratios) {
        if ratio < bound {
            least.push((ratio, position));
            if least.len() > 2 * k + 8 {
                bound = keep_k(least);
            }
        }
    }
    if least.len() > k {
        keep_k(least);
    }
    least.sort_unstable();
}

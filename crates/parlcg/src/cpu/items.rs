//! The words of many items' rows.

#[cfg(target_arch = "x86_64")]
use parlcg_core::internal::Recurrence;
use parlcg_core::internal::{ItemZero, Output, Running, Word};

use super::item_states::ItemStates;
use super::lanes::{LANES, Supply, WideStates};
use super::simd::Vectors;
use crate::items::Draws;

pub fn supply<'a, W: Word>(vectors: Vectors, draws: &'a Draws<'a>) -> Supply<'a, W> {
    #[cfg(target_arch = "x86_64")]
    if let Some(supply) = leaping(vectors, draws).or_else(|| stepping(vectors, draws)) {
        return supply;
    }
    let (zero, width, mut rows) =
        (draws.zero, draws.width as usize, ItemStates::new(vectors, draws));
    if width == 1 {
        return Box::new(move |out| {
            let mut states = WideStates::ZERO;
            for out in out.chunks_mut(LANES) {
                rows.next_batch(&mut states);
                vectors.run(
                    #[inline(always)]
                    || next_words(&zero, &states, out),
                );
            }
        });
    }
    let (mut rng, mut left_in_row) = (zero.generator(0), 0);
    let (mut states, mut row) = (WideStates::ZERO, 0);
    Box::new(move |out| {
        let (mut own, mut left) = (rng.clone(), left_in_row);
        for word in out {
            if left == 0 {
                if row % LANES == 0 {
                    rows.next_batch(&mut states);
                }
                (own, left, row) = (zero.generator(states.at(row % LANES)), width, row + 1);
            }
            *word = own.next_word(Output::U64);
            left -= 1;
        }
        (rng, left_in_row) = (own, left);
    })
}

#[inline(always)]
fn next_words<W: Word>(zero: &ItemZero, states: &WideStates, out: &mut [W]) {
    for (lane, word) in (0..LANES).zip(out) {
        *word = zero.generator(states.at(lane)).next_word(Output::U64);
    }
}

/// For narrow rows of any ids. Each lane holds a row, and all step together.
#[cfg(target_arch = "x86_64")]
fn stepping<'a, W: Word>(vectors: Vectors, draws: &'a Draws<'a>) -> Option<Supply<'a, W>> {
    let (zero, width) = (draws.zero, draws.width as usize);
    let repays = (2..=32).contains(&width) && draws.ids.count() >= LANES as u64 / 2;
    if !repays || matches!(vectors, Vectors::Portable) {
        return None;
    }
    let (mut rows, recurrence) = (ItemStates::new(vectors, draws), zero.recurrence());
    let step = recurrence.power(&recurrence.one_step(), W::BITS.div_ceil(u64::BITS).into());
    Some(in_rounds(LANES * width, LANES * width, move |round| {
        let (mut states, mut words) = (WideStates::ZERO, [W::default(); LANES]);
        rows.next_batch(&mut states);
        vectors.run(
            #[inline(always)]
            || {
                for column in 0..width {
                    if column > 0 {
                        super::x86::wide::advance(vectors, &step, &mut states);
                    }
                    next_words(&zero, &states, &mut words);
                    for (row, word) in round.chunks_exact_mut(width).zip(&words) {
                        row[column] = *word;
                    }
                }
            },
        );
    }))
}

/// For narrow rows and a range of ids. The lanes hold whole rows, and all leap down by as many.
#[cfg(target_arch = "x86_64")]
fn leaping<W: Word>(vectors: Vectors, draws: &Draws) -> Option<Supply<'static, W>> {
    use parlcg_core::internal::{AnyEngine, ITEM_JUMPS, Words, engine_of};
    use parlcg_kernel::Rows;

    let (&Draws { zero, ids: crate::items::IdList::Range(ids), own_steps: None, width, .. }, lanes) =
        (draws, LANES as u64)
    else {
        return None;
    };
    // Setting up takes as long as stepping through a few rounds.
    if width > lanes || ids.count * width < 16 * lanes {
        return None;
    }
    let used = (lanes / width * width) as usize;
    let rng = zero.generator(0).to_any();
    let AnyEngine::Binary128(engine) = engine_of(&rng) else {
        unreachable!("an item has 128 bits")
    };
    let next_round =
        super::x86::wide::supply(vectors, Words::new(engine, Output::U64, 0, 1).0, || {
            let (rows, mut states) = (Rows::<W>::new(zero, width), [0; LANES]);
            for (row, states) in (0..).zip(states[..used].chunks_mut(width as usize)) {
                let mut next = zero.state_of(&ITEM_JUMPS, ids.id(row));
                for state in states {
                    (*state, next) = (next, zero.recurrence().step(next));
                }
            }
            (states, rows.jump(&ids, lanes / width, 0))
        })?;
    Some(in_rounds(LANES, used, next_round))
}

/// Supplies the first `used` of the `len` words that each round makes.
#[cfg(target_arch = "x86_64")]
fn in_rounds<'a, W: Word>(
    len: usize,
    used: usize,
    mut next_round: impl FnMut(&mut [W]) + 'a,
) -> Supply<'a, W> {
    let (mut round, mut taken) = (vec![W::default(); len], used);
    Box::new(move |mut out| {
        while !out.is_empty() {
            if taken == used {
                next_round(&mut round);
                taken = 0;
            }
            let head;
            (head, out) = out.split_at_mut(out.len().min(used - taken));
            head.copy_from_slice(&round[taken..][..head.len()]);
            taken += head.len();
        }
    })
}

//! Supplies of words. Lane j holds the state of word j, and all lanes leap by their number.

use parlcg_core::internal::{
    AnyEngine, Binary128, Choice, Cursor, Family, JumpOf, Recurrence, StateOf, Walk, Word, Words,
};

use super::Vectors;
use super::producer::BLOCK;
use crate::stream::Plan;

/// Enough that the compiler vectorises the loop over them, where it would unroll a shorter one.
pub const LANES: usize = 128;

/// Writes the next words of a stream: at most a [`BLOCK`], in whole [`LANES`] until the last call.
pub type Supply<W> = Box<dyn FnMut(&mut [W])>;

/// The words of `plan` from index `first` on.
pub fn supply<W: Word>(vectors: Vectors, plan: &Plan, first: u128) -> Supply<W> {
    match plan.generator.engine() {
        AnyEngine::Binary64(engine) => leaping(vectors, plan.words(engine, first)),
        AnyEngine::Modular32(engine) => leaping(vectors, plan.words(engine, first)),
        AnyEngine::Modular64(engine) => leaping(vectors, plan.words(engine, first)),
        AnyEngine::Binary128(engine) => wide(vectors, plan.words(engine, first)),
        // A leap by matrices takes over four times the multiplications of a step.
        AnyEngine::Mrg(engine) => serial(plan.words(engine, first)),
    }
}

/// Calls `body` with a copy of `words` whose rule is a constant.
#[inline(always)]
pub fn with_constant_rule<F: Family, W: Word>(words: &Words<F, W>, body: impl FnOnce(Words<F, W>)) {
    words.reading.rule.specialize(
        #[inline(always)]
        |rule| body(words.with_rule(rule)),
    );
}

/// The first state of each lane, and the leap.
pub fn spread<F: Family, W: Word>(
    words: &Words<F, W>,
    first: StateOf<F>,
) -> ([StateOf<F>; LANES], JumpOf<F>) {
    let recurrence = words.family.recurrence();
    let (mut states, mut jump) = ([first; LANES], words.one_step().jump);
    for doubling in 0..LANES.ilog2() {
        let (known, next) = states.split_at_mut(1 << doubling);
        for (next, known) in next.iter_mut().zip(known) {
            *next = recurrence.apply(&jump, *known);
        }
        jump = recurrence.compose(&jump, &jump);
    }
    (states, jump)
}

/// Keeps each vector within one cache line.
#[repr(align(64))]
pub struct Aligned<T>(pub T);

fn leaping<F: Family, W: Word>(
    vectors: Vectors,
    (words, start): (Words<F, W>, Cursor<F>),
) -> Supply<W> {
    let (states, leap) = spread(&words, start.state);
    let mut states = Box::new(Aligned(states));
    Box::new(move |out| {
        vectors.run(
            #[inline(always)]
            || leap_rows(&words, leap, &mut states.0, out),
        );
    })
}

#[inline(always)]
fn leap_rows<F: Family, W: Word>(
    words: &Words<F, W>,
    leap: JumpOf<F>,
    states: &mut [StateOf<F>; LANES],
    out: &mut [W],
) {
    with_constant_rule(
        words,
        #[inline(always)]
        |words| {
            for row in out.chunks_mut(LANES) {
                for (word, state) in row.iter_mut().zip(&mut *states) {
                    *word = words.next_whole(&mut { *state });
                    *state = words.family.recurrence().apply(&leap, *state);
                }
            }
        },
    );
}

fn serial<F: Family, W: Word>((words, mut cursor): (Words<F, W>, Cursor<F>)) -> Supply<W> {
    Box::new(move |out| {
        let mut at = cursor;
        with_constant_rule(
            &words,
            #[inline(always)]
            |words| out.fill_with(|| words.next(&mut at)),
        );
        cursor = at;
    })
}

fn wide<W: Word>(
    vectors: Vectors,
    (words, start): (Words<Binary128, W>, Cursor<Binary128>),
) -> Supply<W> {
    if words.are_halves() && words.walk != Walk::Strided {
        return halves(vectors, words, start);
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(supply) = super::x86::wide::supply(vectors, &words, start) {
        return supply;
    }
    serial((words, start))
}

/// Consecutive 32-bit words, two from each 64-bit one.
fn halves<W: Word>(
    vectors: Vectors,
    words: Words<Binary128, W>,
    mut start: Cursor<Binary128>,
) -> Supply<W> {
    let mut spare = start.high_half.then(|| words.next(&mut start));
    let mut supply = wide(vectors, (words.wholes(), start));
    let mut wholes = Box::new(Aligned([0; BLOCK / 2]));
    Box::new(move |out| {
        let count = out.len().div_ceil(2);
        if let (None, Ok(wholes)) = (spare, bytemuck::try_cast_slice_mut(out)) {
            return supply(wholes);
        }
        supply(&mut wholes.0[..count]);
        let halves: &[W] = &bytemuck::cast_slice(&wholes.0)[..out.len()];
        match (&mut spare, out.split_first_mut(), halves.split_last()) {
            (Some(spare), Some((first, rest)), Some((last, earlier))) => {
                *first = std::mem::replace(spare, *last);
                rest.copy_from_slice(earlier);
            }
            _ => out.copy_from_slice(halves),
        }
    })
}

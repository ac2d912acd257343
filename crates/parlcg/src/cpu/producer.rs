//! From a supply of words to values.

use bytemuck::{cast_slice, cast_slice_mut};
use parlcg_core::internal::{Choice, Output, Plain, Real, Repr, Sampler, Unit, Word};
use parlcg_core::with_sampler;

use super::lanes::{Aligned, BLOCK, Supply, overlapped};
use super::normal::{KnownNormal, NormalBlock};
use super::simd::Vectors;
use super::supply::supply;
use super::{rejection, shuffle};
use crate::stream::AnyStream;

/// Writes the bytes of a stream's next [`BLOCK`] values, or on the last call fewer.
pub type Producer<'a> = Box<dyn FnMut(&mut [u8]) + 'a>;

pub fn producer(vectors: Vectors, stream: &AnyStream, first: u128) -> Producer<'_> {
    if let Some(network) = stream.mapping().network() {
        let (mut next, stride) = (stream.original_index(first) as u64, stream.stride() as u64);
        return Box::new(move |out| {
            next = shuffle::write(vectors, &network, (next, stride), stream.value_size(), out);
        });
    }
    with_sampler!(*stream.sampler(), sampler => {
        of_sampler(vectors, sampler, stream.context(), supply(vectors, stream, first))
    })
}

pub fn of_sampler<'a, S: Sampler>(
    vectors: Vectors,
    sampler: S,
    context: Plain<'a>,
    supply: Supply<'a, S::Word>,
) -> Producer<'a> {
    if const { S::REJECTS } {
        rejection::producer(vectors, sampler, supply)
    } else if const { S::TRANSFORMS_NORMAL && S::Word::BITS == 32 } {
        via_normals::<S, f32>(vectors, sampler, supply)
    } else if const { S::TRANSFORMS_NORMAL } {
        via_normals::<S, f64>(vectors, sampler, supply)
    } else if const { size_of::<S::Word>() == size_of::<S::Value>() } {
        in_place(vectors, sampler, context, supply)
    } else {
        via_buffer(vectors, sampler, context, supply)
    }
}

fn in_place<'a, S: Sampler>(
    vectors: Vectors,
    sampler: S,
    context: Plain<'a>,
    mut supply: Supply<'a, S::Word>,
) -> Producer<'a> {
    Box::new(move |out| {
        let words: &mut [S::Word] = cast_slice_mut(out);
        supply(words);
        with_constant_unit::<S>(
            vectors,
            context,
            #[inline(always)]
            move |context| {
                overlapped(
                    words,
                    #[inline(always)]
                    |word| {
                        *word = Word::from_low(sampler.sample(*word, &context).to_word());
                        *word
                    },
                );
            },
        );
    })
}

fn via_buffer<'a, S: Sampler>(
    vectors: Vectors,
    sampler: S,
    context: Plain<'a>,
    mut supply: Supply<'a, S::Word>,
) -> Producer<'a> {
    let mut words = Box::new(Aligned([S::Word::default(); BLOCK]));
    Box::new(move |out| {
        let (values, words): (&mut [S::Value], _) = (cast_slice_mut(out), &mut words.0);
        supply(&mut words[..values.len()]);
        with_constant_unit::<S>(
            vectors,
            context,
            #[inline(always)]
            move |context| {
                for (value, &word) in values.iter_mut().zip(&*words) {
                    *value = sampler.sample(word, &context);
                }
            },
        );
    })
}

fn via_normals<S: Sampler, F: Real>(
    vectors: Vectors,
    sampler: S,
    mut supply: Supply<'_, S::Word>,
) -> Producer<'_> {
    let mut block = NormalBlock::<F>::new();
    Box::new(move |out| {
        let values: &mut [S::Value] = cast_slice_mut(out);
        supply(cast_slice_mut(&mut block.words[..values.len()]));
        block.evaluate(vectors, values.len());
        let found = cast_slice(&block.words).iter().zip(&block.lower_tails);
        vectors.run(
            #[inline(always)]
            move || {
                overlapped(
                    values.iter_mut().zip(found),
                    #[inline(always)]
                    |(value, (&word, &lower))| {
                        *value = sampler.sample(word, &KnownNormal::of(word, lower));
                        value.to_word()
                    },
                );
            },
        );
    })
}

/// Runs `body` on the vector units, compiled for each `unit` if the sampler reads one.
#[inline(always)]
pub fn with_constant_unit<S: Sampler>(
    vectors: Vectors,
    Plain(unit, table): Plain,
    body: impl FnOnce(Plain),
) {
    vectors.run(
        #[inline(always)]
        move || match S::OUTPUT {
            Output::F64 => unit.specialize(
                #[inline(always)]
                |unit| body(Plain(unit, table)),
            ),
            _ => body(Plain(Unit::Truncated, table)),
        },
    );
}

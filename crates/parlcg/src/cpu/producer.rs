//! From a supply of words to values.

use bytemuck::cast_slice_mut;
use parlcg_core::internal::{AnyShape, Choice, Form, Scaled, Shape, StaticPieces, Unit};

use super::Vectors;
use super::lanes::{Aligned, LANES, Supply, supply};
use super::normal::{self, Tabled};
use crate::stream::{Plan, with_source};

/// The values that go through both passes together.
pub const BLOCK: usize = 4 * LANES;

/// Writes the bytes of a stream's next [`BLOCK`] values, or on the last call fewer.
pub type Producer = Box<dyn FnMut(&mut [u8])>;

pub fn fill(vectors: Vectors, plan: &Plan, first: u128, out: &mut [u8]) {
    if out.len() <= LANES * plan.value_size() {
        return with_source!(plan, first, source => {
            let mut cursor = source.start;
            cast_slice_mut(out).fill_with(|| source.next(&mut cursor, &StaticPieces));
        });
    }
    out.chunks_mut(BLOCK * plan.value_size()).for_each(producer(vectors, plan, first));
}

/// An ordinary store first reads its cache line, which halves the rate of main memory.
pub fn fill_past_cache(vectors: Vectors, plan: &Plan, first: u128, out: &mut [u8]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(mut writer) = super::x86::Bypass::new(vectors) {
        let (head, body) = out.split_at_mut(out.as_ptr().align_offset(64).min(out.len()));
        fill(vectors, plan, first, head);
        let mut produce = producer(vectors, plan, first + (head.len() / plan.value_size()) as u128);
        let mut block = Aligned([0; BLOCK * size_of::<u128>()]);
        return writer.write_blocks(body, &mut block.0[..BLOCK * plan.value_size()], &mut produce);
    }
    fill(vectors, plan, first, out);
}

pub fn producer(vectors: Vectors, plan: &Plan, first: u128) -> Producer {
    match plan.shape {
        AnyShape::Scaled32(shape) => in_place(vectors, shape, supply(vectors, plan, first)),
        AnyShape::Scaled64(shape) => in_place(vectors, shape, supply(vectors, plan, first)),
        AnyShape::Below32(shape) => via_buffer(vectors, shape, supply(vectors, plan, first)),
        AnyShape::Below64(shape) => via_buffer(vectors, shape, supply(vectors, plan, first)),
        AnyShape::Whole128(shape) => via_buffer(vectors, shape, supply(vectors, plan, first)),
    }
}

fn in_place<F: Tabled>(
    vectors: Vectors,
    shape: Scaled<F>,
    mut supply: Supply<F::Bits>,
) -> Producer {
    if let Form::StandardNormal | Form::Normal = shape.form {
        return normal::producer(vectors, shape, supply);
    }
    Box::new(move |out| {
        let words = cast_slice_mut(out);
        supply(words);
        vectors.run(
            #[inline(always)]
            || reshape(shape, words),
        );
    })
}

#[inline(always)]
fn reshape<F: Tabled>(shape: Scaled<F>, words: &mut [F::Bits]) {
    match shape.form {
        Form::Raw => {}
        Form::Exponential => map(shape.with_choices(Form::Exponential, Unit::Truncated), words),
        form => shape.unit.specialize(
            #[inline(always)]
            |unit| match form {
                Form::Unit => map(shape.with_choices(Form::Unit, unit), words),
                _ => map(shape.with_choices(Form::Uniform, unit), words),
            },
        ),
    }
}

#[inline(always)]
fn map<F: Tabled>(shape: Scaled<F>, words: &mut [F::Bits]) {
    for word in words {
        *word = shape.apply(*word, &StaticPieces);
    }
}

fn via_buffer<S: Shape>(vectors: Vectors, shape: S, mut supply: Supply<S::Word>) -> Producer {
    let mut words = Box::new(Aligned([S::Word::default(); BLOCK]));
    Box::new(move |out| {
        let values: &mut [S::Bits] = cast_slice_mut(out);
        supply(&mut words.0[..values.len()]);
        vectors.run(
            #[inline(always)]
            || {
                for (value, &word) in values.iter_mut().zip(&words.0) {
                    *value = shape.apply(word, &StaticPieces);
                }
            },
        );
    })
}

//! Values with parameters of their own: the check, and the way from words to values.

use bytemuck::{cast_slice, cast_slice_mut};
use parlcg_core::for_each_parametric;
use parlcg_core::internal::{Parametric, Plain, Real, Word};
use parlcg_kernel::{Argument, MOST_PARAMETERS, Vary};

use super::choices;
use super::lanes::{Aligned, BLOCK, LANES, Supply};
use super::normal::{KnownNormal, NormalBlock};
use super::producer::{Producer, with_constant_unit};
use super::rejection::{FEWEST, Mixed, one_by_one};
use super::settings::Cpu;
use super::simd::Vectors;
use crate::Result;
use crate::varying::Plan;

/// What can supply words of any width.
pub trait Supplies<'a> {
    fn supply<W: Word>(self) -> Supply<'a, W>;
}

/// Returns `$function::<S>($arguments)`, for the sampler `S` of a plan.
#[rustfmt::skip]
macro_rules! dispatch {
    ($plan:expr, $function:ident $arguments:tt) => {{
        let wanted = ($plan.row, $plan.profile.value_type);
        macro_rules! consider {
            ($_variant:ident, $S:ty) => {
                if (<$S>::ROW, <$S>::PROFILE.value_type) == wanted {
                    return $function::<$S> $arguments;
                }
            };
        }
        for_each_parametric!(consider);
        unreachable!("a plan has one of those samplers")
    }};
}

/// The parameters of [`LANES`] values at a time.
struct Batches<'a> {
    plan: &'a Plan<'a>,
    next: u64,
    columns: Aligned<[[u64; LANES]; MOST_PARAMETERS]>,
}

impl<'a> Batches<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        // A number is repeated down its column, so that no loop has to ask which it is.
        let number =
            |at: usize| if plan.is_real(at) { plan.job.arguments[at].real.to_bits() } else { 0 };
        Self {
            plan,
            next: plan.first,
            columns: Aligned(std::array::from_fn(|at| [number(at); LANES])),
        }
    }

    fn read(&mut self, count: usize) -> ParameterBatch<'_> {
        for (at, (array, column)) in self.plan.arrays.iter().zip(&mut self.columns.0).enumerate() {
            array.inspect(|it| it.read(self.next, self.plan.is_real(at), &mut column[..count]));
        }
        self.next += count as u64;
        ParameterBatch { job: self.plan.job, columns: &self.columns.0 }
    }
}

#[derive(Clone, Copy)]
struct ParameterBatch<'a> {
    job: Vary,
    columns: &'a [[u64; LANES]; MOST_PARAMETERS],
}

impl ParameterBatch<'_> {
    #[inline(always)]
    fn sampler<S: Parametric>(&self, place: usize) -> Option<S> {
        let arguments = self.job.arguments.map(|it| Argument { is_array: true, ..it });
        Vary { arguments, ..self.job }.sampler(|it| self.columns[it][place]).ok()
    }

    /// Those of the first `count` places, built apart from their values so that both loops are simple.
    /// One is refused only if another thread has changed an array since its check.
    #[inline(always)]
    fn samplers<S: Parametric>(&self, count: usize) -> Option<[S; LANES]> {
        let first = self.sampler(0)?;
        let mut samplers = [first; LANES];
        for (place, sampler) in samplers.iter_mut().enumerate().take(count) {
            *sampler = self.sampler(place).unwrap_or(first);
        }
        Some(samplers)
    }
}

impl Cpu {
    /// Refuses the first value whose parameters are wrong. The arrays must be on the host.
    pub(crate) fn check(&self, plan: &Plan) -> Result<()> {
        if plan.categories.is_some() {
            return choices::check(self.vectors, plan);
        }
        dispatch!(plan, check(self.vectors, plan))
    }
}

fn check<S: Parametric>(vectors: Vectors, plan: &Plan) -> Result<()> {
    let mut batches = Batches::new(plan);
    for start in (0..plan.job.count).step_by(LANES) {
        let count = LANES.min((plan.job.count - start) as usize);
        let batch = batches.read(count);
        // Asking only whether they are refused lets the compiler drop the rest of the constructor.
        let is_sound = vectors.run(
            #[inline(always)]
            || {
                let mut refused = 0u64;
                for place in 0..count.min(LANES) {
                    refused |= u64::from(batch.sampler::<S>(place).is_none());
                }
                refused == 0
            },
        );
        if !is_sound && let Some(place) = (0..count).find(|&it| batch.sampler::<S>(it).is_none()) {
            let elements = batch.columns.each_ref().map(|it| it[place]);
            return Err(plan.refusal(plan.first + start + place as u64, elements));
        }
    }
    Ok(())
}

/// Makes the values of a plan that has been checked.
pub fn producer<'a>(
    vectors: Vectors,
    plan: &'a Plan<'a>,
    context: Plain<'a>,
    words: impl Supplies<'a>,
) -> Producer<'a> {
    dispatch!(plan, of_samplers(vectors, Batches::new(plan), context, words.supply()))
}

fn of_samplers<'a, S: Parametric>(
    vectors: Vectors,
    mut batches: Batches<'a>,
    context: Plain<'a>,
    mut supply: Supply<'a, S::Word>,
) -> Producer<'a> {
    if const { S::REJECTS } {
        return by_recipes::<S>(vectors, batches, supply);
    } else if const { S::TRANSFORMS_NORMAL && S::Word::BITS == 32 } {
        return via_normals::<S, f32>(vectors, batches, supply);
    } else if const { S::TRANSFORMS_NORMAL } {
        return via_normals::<S, f64>(vectors, batches, supply);
    }
    let mut words = Box::new(Aligned([S::Word::default(); BLOCK]));
    Box::new(move |out| {
        let values: &mut [S::Value] = cast_slice_mut(out);
        let words = &mut words.0[..values.len()];
        supply(words);
        for (values, words) in values.chunks_mut(LANES).zip(words.chunks(LANES)) {
            let batch = batches.read(values.len());
            with_constant_unit::<S>(
                vectors,
                context,
                #[inline(always)]
                |context| {
                    let Some(samplers) = batch.samplers::<S>(values.len()) else { return };
                    for ((value, &word), sampler) in values.iter_mut().zip(words).zip(&samplers) {
                        *value = sampler.sample(word, &context);
                    }
                },
            );
        }
    })
}

fn via_normals<'a, S: Parametric, F: Real>(
    vectors: Vectors,
    mut batches: Batches<'a>,
    mut supply: Supply<'a, S::Word>,
) -> Producer<'a> {
    let mut block = NormalBlock::<F>::new();
    Box::new(move |out| {
        let values: &mut [S::Value] = cast_slice_mut(out);
        supply(cast_slice_mut(&mut block.words[..values.len()]));
        block.evaluate(vectors, values.len());
        let batches_found =
            cast_slice(&block.words).chunks(LANES).zip(block.lower_tails.chunks(LANES));
        for (values, (words, tails)) in values.chunks_mut(LANES).zip(batches_found) {
            let (batch, found) = (batches.read(values.len()), words.iter().zip(tails));
            vectors.run(
                #[inline(always)]
                || {
                    let Some(samplers) = batch.samplers::<S>(values.len()) else { return };
                    for ((value, (&word, &lower)), sampler) in
                        values.iter_mut().zip(found).zip(&samplers)
                    {
                        *value = sampler.sample(word, &KnownNormal::of(word, lower));
                    }
                },
            );
        }
    })
}

fn by_recipes<'a, S: Parametric>(
    vectors: Vectors,
    mut batches: Batches<'a>,
    mut supply: Supply<'a, S::Word>,
) -> Producer<'a> {
    let (mut mixed, mut again) = (None, Batches::new(batches.plan));
    Box::new(move |out| {
        let values: &mut [S::Value] = cast_slice_mut(out);
        // Only the last call can be so short, so `again` need not follow it.
        if values.len() < FEWEST {
            let batch = batches.read(values.len());
            return one_by_one::<S>(&mut supply, values, |at| batch.sampler(at));
        }
        let mixed = mixed.get_or_insert_with(|| Mixed::new(vectors));
        supply(cast_slice_mut(&mut mixed.words.0[..values.len()]));
        // The compiler drops whatever these two loops leave unread of a sampler.
        for (number, values) in values.chunks(LANES).enumerate() {
            let (batch, mixed) = (batches.read(values.len()), &mut **mixed);
            vectors.run(
                #[inline(always)]
                move || {
                    mixed.set(
                        number,
                        values.len(),
                        #[inline(always)]
                        move |at| batch.sampler::<S>(at)?.recipe(),
                    )
                },
            );
        }
        mixed.run(values.len());
        for (values, results) in values.chunks_mut(LANES).zip(mixed.results.0.chunks(LANES)) {
            let batch = again.read(values.len());
            vectors.run(
                #[inline(always)]
                move || {
                    let Some(first) = batch.sampler::<S>(0) else { return };
                    for ((at, value), &result) in (0..LANES).zip(values).zip(results) {
                        *value = batch.sampler(at).unwrap_or(first).finish(result);
                    }
                },
            );
        }
    })
}

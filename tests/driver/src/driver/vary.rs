//! The kernels for values with parameters of their own.

use bytemuck::pod_read_unaligned;
use parlcg_core::for_each_parametric;
use parlcg_core::internal::{Parametric, Plain, Recurrence, Repr, Unit};
use parlcg_kernel::{
    Constants, Drawn, Element, ItemWords, MOST_PARAMETERS, Rows, Sink, Vary, WordSource, drawn_word,
};

use super::items::starts;
use super::launch::{Job, Launch};
use super::pasted::check_normal_table;
use super::target::Target;
use super::{Status, cues, demand, misuse};

pub fn job(sampler: &str, launch: &mut Launch) -> Status<Job> {
    macro_rules! consider {
        ($variant:ident, $S:ty) => {
            if sampler == stringify!($variant) {
                return vary::<$S>(launch);
            }
        };
    }
    for_each_parametric!(consider);
    Err(misuse!("the stand-in cannot vary {sampler}"))
}

fn vary<S: Parametric>(launch: &mut Launch) -> Status<Job> {
    let (Constants { path, checks, words, .. }, threads) =
        (launch.module.constants, launch.threads);
    let job = Vary { signature: path, ..launch.arguments.take()? };
    let addresses: [u64; MOST_PARAMETERS] = launch.arguments.take()?;
    let region = |address: u64| (address != 0).then(|| launch.gpu.region(address, 0)).transpose();
    let arrays: Vec<_> = addresses.into_iter().map(region).collect::<Status<_>>()?;
    let element = move |parameter: usize, position: u64| {
        let own = if job.arguments[parameter].is_f32 { Element::F32 } else { Element::U64 };
        let array = arrays[parameter].as_ref().expect("the parameter is an array");
        own.widen(array.load(position as i64 * own.size() as i64, own.size()), false)
    };
    let (normal, items): (_, ItemWords) = (launch.arguments.take()?, launch.arguments.take()?);
    let [stored, out, error_index]: [u64; 3] = launch.arguments.take()?;
    check_normal_table(launch, &S::PROFILE, normal)?;

    let (is_from, size) = (move |it: WordSource| words == it as u32, size_of::<S::Word>());
    let report = (checks == 1).then(|| launch.gpu.error_index(error_index)).transpose()?;
    let stored =
        is_from(WordSource::Stored).then(|| launch.gpu.region(stored, job.count as usize * size));
    let has_items = is_from(WordSource::Items) || is_from(WordSource::Range);
    let starts = has_items.then(|| starts(launch, items.zero, items.list)).transpose()?;
    let (stored, target, gpu) = (stored.transpose()?, Target::at(launch, out)?, launch.gpu);
    Ok(Box::new(move || {
        let sampler = |position| job.sampler::<S>(|it| element(it, position)).ok();
        let refused = (0..job.count).find(|&it| sampler(it).is_none());
        demand!(report.is_some() || refused.is_none(), "a kernel took parameters unchecked");
        report.into_iter().for_each(|report| report(refused));
        let words: Vec<S::Word> = match (stored, starts) {
            (Some(stored), _) => stored.with(|bytes| {
                let word = |it| drawn_word(pod_read_unaligned(it));
                bytes.chunks(size).take(job.count as usize).map(word).collect()
            }),
            (None, Some(starts)) => {
                let (start, mut states) = (starts(), Vec::new());
                for row in 0..job.count as usize {
                    states.push(match row.checked_sub(threads as usize) {
                        Some(last) if is_from(WordSource::Range) => {
                            items.zero.recurrence().apply(&items.leap, states[last])
                        }
                        _ => start(row as u64),
                    });
                }
                states.into_iter().map(|it| Rows::new(items.zero, 1).word(it)).collect()
            }
            (None, None) => return cues::watch(job.count, gpu.multiprocessors()),
        };
        let context = Plain(Unit::Truncated, &[]);
        let context = Drawn { context, is_stored: is_from(WordSource::Stored) };
        let value = |(position, word)| Some(sampler(position)?.sample(word, &context).to_word());
        // The arrays may share a block with the target, which locks it.
        let values = Vec::from_iter((0..).zip(words).map(value));
        target.store(size_of::<S::Value>(), &|memory| {
            for (position, value) in (0..).zip(&values) {
                memory.store(position, value.unwrap_or_default());
            }
        })
    }))
}

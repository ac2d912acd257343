//! The kernels for values with parameters of their own.

use bytemuck::pod_read_unaligned;
use parlcg_core::for_each_parametric;
use parlcg_core::internal::{Parametric, Plain, Repr, Unit};
use parlcg_kernel::{Constants, Destination, Drawn, MOST_PARAMETERS, Vary, drawn_word};

use super::launch::{Job, Launch};
use super::pasted::check_normal_table;
use super::target::Target;
use super::{Status, cues, misuse};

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
    let (Constants { path, checks, .. }, threads) = (launch.module.constants, launch.threads);
    let job = Vary { signature: path, ..launch.arguments.take()? };
    let addresses: [u64; MOST_PARAMETERS] = launch.arguments.take()?;
    let region = |address: u64| (address != 0).then(|| launch.gpu.region(address, 0)).transpose();
    let arrays: Vec<_> = addresses.into_iter().map(region).collect::<Status<_>>()?;
    let read_arrays =
        move || Vec::from_iter(arrays.iter().map(|it| it.as_ref().map(|it| it.words())));
    let element = |arrays: &[Option<Vec<u64>>], parameter: usize, position: u64| {
        arrays[parameter].as_ref().expect("the parameter is an array")[position as usize]
    };
    let (normal, words): (_, u64) = (launch.arguments.take()?, launch.arguments.take()?);
    check_normal_table(launch, &S::PROFILE, normal)?;
    if checks == 1 {
        let verdict = launch.gpu.region(launch.arguments.take()?, size_of::<u64>())?;
        let multiprocessors = launch.gpu.multiprocessors();
        return Ok(Box::new(move || {
            cues::watch(job.count, multiprocessors)?;
            let arrays = read_arrays();
            let search = |it| job.first_refused::<S>((it, threads), |a, b| element(&arrays, a, b));
            verdict.write(&[(0..threads).filter_map(search).fold(verdict.words()[0], u64::min)])
        }));
    }
    let size = size_of::<S::Word>();
    let (words, target) =
        (launch.gpu.region(words, job.count as usize * size)?, Target::take(launch)?);
    Ok(Box::new(move || {
        let (arrays, words) = (read_arrays(), words.with(|bytes| bytes.to_vec()));
        target.store(size_of::<S::Value>(), &|memory| {
            for (position, word) in (0..job.count).zip(words.chunks(size)) {
                let sampler: S = job.sampler(|it| element(&arrays, it, position)).unwrap();
                let (word, context) = (pod_read_unaligned(word), Drawn(Plain(Unit::Given, &[])));
                memory.store(position, sampler.sample(drawn_word(word), &context).to_word());
            }
        })
    }))
}

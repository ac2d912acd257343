//! The kernels that generate, run one thread after another.

use parlcg_core::internal::{
    Binary64, Binary128, Family, Modular32, Modular64, Mrg, Real, STEP_JUMPS, Word,
};
use parlcg_kernel::{
    BACKLOG_BYTES, Fill, FillLadder, Gather, Sink, Sums, ThreadLadder, with_widths,
};

use super::launch::{Job, Launch};
use super::pasted::Pasted;
use super::target::Target;
use super::{Status, cues, demand, items, misuse};

/// The kernel whose name has these parts. It takes the code path that is written in its PTX,
/// whatever its arguments say, as the real one does.
pub fn job([job, family, word, bits]: [&str; 4], launch: &mut Launch) -> Status<Job> {
    let pasted = Pasted::take([word, bits], launch)?;
    with_widths!(pasted.sampler.profile(), W, B => match family {
        Binary64::NAME => of_family::<Binary64, W, B>(job, pasted, launch),
        Binary128::NAME => of_family::<Binary128, W, B>(job, pasted, launch),
        Modular32::NAME => of_family::<Modular32, W, B>(job, pasted, launch),
        Modular64::NAME => of_family::<Modular64, W, B>(job, pasted, launch),
        Mrg::NAME => of_family::<Mrg, W, B>(job, pasted, launch),
        "key" => items::job::<W, B>(job, pasted, launch),
        _ => Err(misuse!("the stand-in has no family {family}")),
    })
}

fn of_family<F: Family, W: Word, B: Word>(
    job: &str,
    pasted: Pasted,
    launch: &mut Launch,
) -> Status<Job> {
    match (job, B::BITS) {
        ("fill", _) => fill::<F, W, B>(Some(launch.arguments.take()?), pasted, launch),
        ("skip", _) => fill::<F, W, B>(None, pasted, launch),
        ("defer", _) => defer::<F, B>(pasted, launch),
        ("gather", _) => gather::<F, W, B>(pasted, launch),
        ("sums", 32) => sums::<F, W, f32>(pasted, launch),
        ("sums", 64) => sums::<F, W, f64>(pasted, launch),
        _ => Err(misuse!("the stand-in has no job {job}")),
    }
}

fn fill<F: Family, W: Word, B: Word>(
    ladder: Option<FillLadder<F>>,
    pasted: Pasted,
    launch: &mut Launch,
) -> Status<Job> {
    let mut fill: Fill<F, W, B> = launch.arguments.take()?;
    fill.origin.obey(&pasted.constants);
    if ladder.is_none() {
        launch.take_table(STEP_JUMPS.as_flattened())?;
    }
    let (values, threads) = (Target::take(launch)?, launch.threads);
    Ok(Box::new(move || {
        values.store(size_of::<B>(), &|memory| {
            (0..threads).for_each(|thread| match &ladder {
                Some(ladder) => fill.run(ladder, thread, pasted.sample(), memory),
                None => fill.run_by_table(&STEP_JUMPS, thread, pasted.sample(), memory),
            });
        })
    }))
}

/// Each deferred value is finished at once, where a GPU's warp would wait for more.
fn defer<F: Family, B: Word>(pasted: Pasted, launch: &mut Launch) -> Status<Job> {
    struct Words<'a>(&'a mut dyn FnMut(u64, u64));
    impl Sink<u128> for Words<'_> {
        fn store_group(&mut self, position: u64, [word]: [u128; 1]) {
            self.store(position, word);
        }

        fn store(&mut self, position: u64, word: u128) {
            self.0(position, word as u64);
        }
    }
    let (ladder, mut words, count): (FillLadder<F>, Fill<F, u64, u128>, u64) =
        (launch.arguments.take()?, launch.arguments.take()?, launch.arguments.take()?);
    words.origin.obey(&pasted.constants);
    demand!(launch.shared_bytes >= BACKLOG_BYTES, "there is no room for deferred values");
    let (values, threads) = (Target::take(launch)?, launch.threads);
    Ok(Box::new(move || {
        values.store(size_of::<B>(), &|memory| {
            let mut put = |position, word| {
                if position < count {
                    memory.store(position, pasted.sample_by_deferring::<B>(word));
                }
            };
            (0..threads).for_each(|it| words.run(&ladder, it, u128::from, &mut Words(&mut put)));
        })
    }))
}

fn gather<F: Family, W: Word, B: Word>(pasted: Pasted, launch: &mut Launch) -> Status<Job> {
    let (ladder, mut gather): (ThreadLadder<F>, Gather<F, W>) =
        (launch.arguments.take()?, launch.arguments.take()?);
    gather.origin.obey(&pasted.constants);
    let ids = launch.gpu.region(launch.arguments.take()?, 0)?;
    let (values, threads) = (Target::take(launch)?, launch.threads);
    Ok(Box::new(move || {
        let ids = ids.words();
        let id = |entry: u64| ids[entry as usize];
        values.store(size_of::<B>(), &|memory| {
            for thread in 0..threads {
                gather.run(&ladder, thread, pasted.sample(), id, |at, it: B| memory.store(at, it));
            }
        })
    }))
}

fn sums<F: Family, W: Word, T: Real>(pasted: Pasted, launch: &mut Launch) -> Status<Job> {
    let (ladder, mut sums): (ThreadLadder<F>, Sums<F, W>) =
        (launch.arguments.take()?, launch.arguments.take()?);
    sums.origin.obey(&pasted.constants);
    let (rounded, exact): (u64, u64) = (launch.arguments.take()?, launch.arguments.take()?);
    let out = launch.gpu.region(if rounded == 0 { exact } else { rounded }, 0)?;
    let (threads, multiprocessors) = (launch.threads, launch.gpu.multiprocessors());
    Ok(Box::new(move || {
        // No sum is shared among multiprocessors.
        let busy = multiprocessors.min(sums.count as usize);
        cues::watch(u64::from(sums.count) * u64::from(sums.terms), busy)?;
        let mut totals = vec![0; sums.count as usize];
        for thread in 0..threads {
            sums.run::<T>(&ladder, thread, &pasted.constants, pasted.sample(), |sum, share| {
                totals.get_mut(sum as usize).into_iter().for_each(|total| *total += share);
            });
        }
        match rounded {
            0 => out.write(&totals),
            _ => out.write(&Vec::from_iter(totals.iter().map(|&it| sums.window.round(it)))),
        }
    }))
}

//! The kernels that add to a tally, and read it.

use std::sync::atomic::AtomicU64;

use parlcg_core::SharedTally;
use parlcg_core::internal::tally::{add_counts, add_units, cells, read, scale};
use parlcg_kernel::{Column, MOST_TALLY_AXES, Scores, TallyAxis};

use super::formula::load;
use super::launch::{Job, Launch};
use super::memory::Region;
use super::{Status, misuse};

/// A tally's memory, and its words.
struct Memory(Region, usize);

impl Memory {
    /// Takes the addresses of `N` tallies, and then the words of each.
    fn take<const N: usize>(launch: &mut Launch) -> Status<[Self; N]> {
        let addresses = [(); N].map(|()| launch.arguments.take());
        let words: usize = launch.arguments.take()?;
        let memories =
            addresses.into_iter().map(|it| Ok(Self(launch.gpu.region(it?, 8 * words)?, words)));
        memories.collect::<Status<Vec<_>>>()?.try_into().map_err(|_| unreachable!())
    }

    /// Gives `body` a copy, which then takes its place.
    fn with<R>(&self, body: impl FnOnce(&SharedTally) -> R) -> Status<R> {
        let copy = Vec::from_iter(self.0.words().into_iter().take(self.1).map(AtomicU64::new));
        let result = body(&SharedTally::new(&copy));
        self.0.write(&Vec::from_iter(copy.into_iter().map(AtomicU64::into_inner))).map(|()| result)
    }
}

pub fn job(job: &str, launch: &mut Launch) -> Status<Job> {
    let (gpu, threads) = (launch.gpu, launch.threads);
    match job {
        "add" => {
            let (job, axes): (Scores, [TallyAxis; MOST_TALLY_AXES]) =
                (launch.arguments.take()?, launch.arguments.take()?);
            let ([memory], load) =
                (Memory::take(launch)?, |column: &Column, at| load(gpu, column, at));
            Ok(Box::new(move || {
                memory.with(|tally| {
                    (0..threads).for_each(|it| job.run(&axes, (it, threads), load, tally))
                })
            }))
        }
        "merge" => {
            let [own, other] = Memory::take(launch)?;
            let [first, end]: [usize; 2] = launch.arguments.take()?;
            let merge = move |own: &SharedTally, other: &SharedTally| {
                (first..end).for_each(|at| add_units(&cells(own)[at], read(&cells(other)[at])));
                if first == 0 {
                    add_counts(own, other);
                }
            };
            Ok(Box::new(move || own.with(|own| other.with(|other| merge(own, other)))?))
        }
        "round" => {
            let ([memory], [first, end]): (_, [usize; 2]) =
                (Memory::take(launch)?, launch.arguments.take()?);
            let out = gpu.region(launch.arguments.take::<u64>()? + 8 * first as u64, 0)?;
            let report = gpu.error_index(launch.arguments.take()?)?;
            Ok(Box::new(move || {
                let values: Vec<f64> = memory.with(|tally| {
                    cells(tally)[first..end].iter().map(|it| scale(tally).value(read(it))).collect()
                })?;
                report(values.iter().map(|it| !it.abs().to_bits()).min());
                out.write(&values)
            }))
        }
        _ => Err(misuse!("the stand-in has no job {job} for tallies")),
    }
}

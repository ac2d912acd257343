//! The kernels that make NumPy's values.

use std::sync::Arc;

use parlcg_core::internal::Binary128;
use parlcg_core::internal::numpy::{
    ExponentialZiggurat, Lemire, NormalZiggurat, Rejection, ScaledFraction, SingleFraction,
    ZIGGURATS, Ziggurats,
};
use parlcg_kernel::numpy::{Batch, Summary, Worksheet, join_strip};
use parlcg_kernel::{Sink, ThreadLadder, WARP};

use super::launch::{Job, Launch};
use super::memory::{Pinned, Region};
use super::target::Target;
use super::{Status, demand};

pub fn job(job: &str, subject: &str, launch: &mut Launch) -> Option<Status<Job>> {
    Some(match subject {
        "tiles" => join(launch),
        "normal" => on_batch::<NormalZiggurat>(job, launch),
        "exponential" => on_batch::<ExponentialZiggurat>(job, launch),
        "uniform" => on_batch::<ScaledFraction>(job, launch),
        "random" => on_batch::<SingleFraction>(job, launch),
        "int32" => on_batch::<Lemire<u32, u32>>(job, launch),
        "int64from32" => on_batch::<Lemire<u32, u64>>(job, launch),
        "int64" => on_batch::<Lemire<u64, u64>>(job, launch),
        _ => return None,
    })
}

fn join(launch: &mut Launch) -> Status<Job> {
    let (tiles, threads) = (launch.arguments.take()?, launch.threads);
    let (worksheet, mut summary) =
        (take_region::<Worksheet>(launch)?, PinnedSummary::take(launch)?);
    Ok(Box::new(move || {
        view(&worksheet, |worksheet: &mut Worksheet| {
            for thread in 0..threads {
                if let Some(strip) = join_strip(thread, tiles, |it| worksheet.tiles[it as usize]) {
                    summary.get().strips[thread as usize] = strip;
                }
            }
            Ok(())
        })
    }))
}

fn on_batch<R: Rejection>(job: &str, launch: &mut Launch) -> Status<Job> {
    let (mut batch, threads): (Batch<R>, _) = (launch.arguments.take()?, launch.threads);
    batch.origin.obey(&launch.module.constants);
    let ladder: ThreadLadder<Binary128> = launch.arguments.take()?;
    view(&take_region::<Ziggurats>(launch)?, |tables: &mut Ziggurats| {
        demand!(*tables == ZIGGURATS, "the ziggurats are not on the GPU");
        Ok(())
    })?;
    let fits = launch.shared_bytes as usize >= size_of::<Ziggurats>();
    demand!(fits, "the ziggurats exceed shared memory");
    let worksheet = take_region::<Worksheet>(launch)?;
    let target = match job {
        "write" => Some((PinnedSummary::take(launch)?, Target::take(launch)?)),
        _ => None,
    };
    Ok(Box::new(move || {
        view(&worksheet, |Worksheet { marks, tiles }: &mut Worksheet| {
            let Some((mut summary, target)) = target else {
                for thread in 0..threads {
                    let mark = |row, bits| marks[row as usize] = bits;
                    if let Some(tile) = batch.mark_tile((&ZIGGURATS, &ladder), thread, mark) {
                        tiles[thread as usize] = tile;
                    }
                }
                return Ok(());
            };
            let places = &summary.get().places;
            target.store(size_of::<R::Bits>(), &|memory| {
                for thread in 0..threads {
                    let strip = (thread / WARP) as usize;
                    batch.write_strip(
                        (&ZIGGURATS, &ladder),
                        (thread, [places[strip], places[strip + 1]]),
                        |row| marks[row as usize],
                        |place, value| memory.store(place.into(), value),
                    );
                }
            })
        })
    }))
}

/// A summary in pinned memory, which is held.
struct PinnedSummary {
    address: u64,
    _memory: Arc<Pinned>,
}

impl PinnedSummary {
    fn take(launch: &mut Launch) -> Status<Self> {
        let address = launch.arguments.take()?;
        Ok(Self { address, _memory: launch.gpu.pinned_for_kernel(address, size_of::<Summary>())? })
    }

    fn get(&mut self) -> &mut Summary {
        // SAFETY: any bits are valid, and the host leaves it alone while the kernel runs.
        unsafe { &mut *(self.address as *mut Summary) }
    }
}

/// Takes the address of a `T`.
fn take_region<T>(launch: &mut Launch) -> Status<Region> {
    launch.gpu.region(launch.arguments.take()?, size_of::<T>())
}

fn view<T>(region: &Region, body: impl FnOnce(&mut T) -> Status) -> Status {
    region.with(|bytes| {
        // SAFETY: the tables and the worksheet hold only numbers, so any bits are valid.
        let (before, aligned, _) = unsafe { bytes.align_to_mut::<T>() };
        demand!(before.is_empty(), "{} is misaligned", std::any::type_name::<T>());
        body(&mut aligned[0])
    })
}

//! The kernels that reduce. Each warp or block takes the values that it would on a GPU.

use bytemuck::pod_read_unaligned;
use parlcg_core::internal::{Extremes, Frame};
use parlcg_core::{Checksum, Merge, Sum, Value};
use parlcg_kernel::{Reduction, WARP, add_share};

use super::launch::{Job, Launch};
use super::{Status, demand, misuse};

pub fn job(job: &str, value: &str, launch: &mut Launch) -> Option<Status<Job>> {
    let of_type = match value {
        "u32" => of_type::<u32>,
        "u64" => of_type::<u64>,
        "u128" => of_type::<u128>,
        "i32" => of_type::<i32>,
        "i64" => of_type::<i64>,
        "f32" => of_type::<f32>,
        "f64" => of_type::<f64>,
        _ => return None,
    };
    Some(of_type(job, launch))
}

fn of_type<T: Value>(job: &str, launch: &mut Launch) -> Status<Job> {
    match job {
        "checksum" => reduce(launch, |&[first, stride]: &[u128; 2], share: &[(u32, T)]| {
            let index = |position: u32| first.wrapping_add(stride.wrapping_mul(position.into()));
            let mut sum = Checksum::default();
            share.iter().for_each(|&(at, value)| sum.merge(&Checksum::of_value(index(at), value)));
            sum
        }),
        "extremes" => reduce(launch, |&(mut extremes): &Extremes<T>, share: &[(u32, T)]| {
            share.iter().for_each(|&(_, value)| extremes.add(value));
            extremes
        }),
        "moments" => reduce(launch, |frame: &Frame<T>, share: &[(u32, T)]| {
            let mut values = share.iter();
            frame.moments(share.len() as u32, || values.next().unwrap().1)
        }),
        "total" => total::<T>(launch),
        _ => Err(misuse!("the stand-in has no reduction {job}")),
    }
}

/// `of_warp` gets the kernel's argument, and the position and value of each in a warp's share.
fn reduce<T: Value, A: Send + 'static, P: Copy + 'static>(
    launch: &mut Launch,
    of_warp: fn(&A, &[(u32, T)]) -> P,
) -> Status<Job> {
    let (reduction, argument): (Reduction, A) =
        (launch.arguments.take()?, launch.arguments.take()?);
    let (shares, partials) =
        (shares(launch, reduction, WARP)?, launch.gpu.region(reduction.partials, 0)?);
    Ok(Box::new(move || {
        partials.write(&Vec::from_iter(shares().iter().map(|it| of_warp(&argument, it))))
    }))
}

fn total<T: Value>(launch: &mut Launch) -> Status<Job> {
    let (reduction, block): (Reduction, _) = (launch.arguments.take()?, launch.block_threads);
    let sums = |count: u32| count as usize * size_of::<Sum>();
    demand!(launch.shared_bytes as usize >= sums(block / WARP), "the warps' sums have no room");
    let partials =
        launch.gpu.pinned_for_kernel(reduction.partials, sums(launch.threads / block))?;
    let shares = shares::<T>(launch, reduction, block)?;
    Ok(Box::new(move || {
        for (place, share) in shares().into_iter().enumerate() {
            let (mut values, mut sum) = (share.iter(), Sum::new());
            let spill = &mut |term| sum += term;
            add_share(share.len() as u32, || values.next().unwrap().1, spill).finish(spill);
            // SAFETY: the memory is held, and the host leaves it alone while the kernel runs.
            unsafe { (reduction.partials as *mut Sum).add(place).write(sum) };
        }
        drop(partials);
        Ok(())
    }))
}

/// The position and value of each that a team of so many threads takes, for every team.
type Shares<T> = Vec<Vec<(u32, T)>>;

/// The values are not read until the kernel runs.
fn shares<T: Value>(
    launch: &Launch,
    Reduction { values, count, .. }: Reduction,
    team: u32,
) -> Status<impl FnOnce() -> Shares<T> + use<T>> {
    let (threads, size) = (launch.threads, size_of::<T>());
    let values = launch.gpu.region(values, count as usize * size)?;
    Ok(move || {
        values.with(|bytes| {
            let read = |at| pod_read_unaligned(&bytes[at as usize * size..][..size]);
            let share = |first: u32| {
                let rounds = (first..count).step_by(threads as usize);
                let positions = rounds.flat_map(|start| start..count.min(start + team));
                positions.map(|at| (at, read(at))).collect()
            };
            (0..threads).step_by(team as usize).map(share).collect()
        })
    })
}

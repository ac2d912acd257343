//! The kernels that reduce. Each warp takes the values that it would on a GPU.

use bytemuck::pod_read_unaligned;
use parlcg_core::internal::{Extremes, Frame};
use parlcg_core::{Checksum, Merge, Sum, Value};
use parlcg_kernel::{Reduction, WARP, add_share};

use super::launch::{Job, Launch};
use super::{Status, misuse};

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
        "total" => reduce_with(launch.arguments.take()?, (), launch, |(), share: &[(u32, T)]| {
            let mut values = share.iter();
            let mut sum = Sum::new();
            add_share(&mut sum, share.len() as u32, || values.next().unwrap().1);
            sum
        }),
        _ => Err(misuse!("the stand-in has no reduction {job}")),
    }
}

/// `of_warp` gets the kernel's argument, and the position and value of each in a warp's share.
fn reduce<T: Value, A: Send + 'static, P: Copy + 'static>(
    launch: &mut Launch,
    of_warp: fn(&A, &[(u32, T)]) -> P,
) -> Status<Job> {
    reduce_with(launch.arguments.take()?, launch.arguments.take()?, launch, of_warp)
}

fn reduce_with<T: Value, A: Send + 'static, P: Copy + 'static>(
    Reduction { values, count, partials }: Reduction,
    argument: A,
    launch: &Launch,
    of_warp: fn(&A, &[(u32, T)]) -> P,
) -> Status<Job> {
    let threads = launch.threads;
    let values = launch.gpu.region(values, count as usize * size_of::<T>())?;
    let partials = launch.gpu.region(partials, 0)?;
    Ok(Box::new(move || {
        let results: Vec<P> = values.with(|bytes| {
            let read =
                |at| pod_read_unaligned(&bytes[at as usize * size_of::<T>()..][..size_of::<T>()]);
            let warp = |first: u32| {
                let rounds = (first..count).step_by(threads as usize);
                let positions = rounds.flat_map(|start| start..count.min(start + WARP));
                of_warp(&argument, &Vec::from_iter(positions.map(|at| (at, read(at)))))
            };
            (0..threads).step_by(WARP as usize).map(warp).collect()
        });
        partials.write(&results)
    }))
}

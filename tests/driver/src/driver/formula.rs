//! The kernels that apply a function to arrays, or make directions of words.

use parlcg_core::Float;
use parlcg_core::internal::{Choice, Elementary, direction};
use parlcg_kernel::Column;

use super::gpu::Gpu;
use super::launch::{Job, Launch};
use super::{Status, cues};

/// Reads an element of a column, which must be in the GPU's memory.
pub fn load(gpu: &Gpu, address: u64, is_narrow: bool) -> u64 {
    let size = if is_narrow { 4 } else { 8 };
    gpu.region(address, size).expect("the element is on the GPU").load(0, size)
}

pub fn function<F: Float>(launch: &mut Launch) -> Status<Job> {
    let (function, gpu) = (Elementary::from_tag(launch.module.constants.path), launch.gpu);
    let columns: [Column; 2] = launch.arguments.take()?;
    results(launch, move |at| {
        let [x, y] =
            columns.map(|it| it.real(it.bits(at, |address, narrow| load(gpu, address, narrow))));
        vec![function.of::<F>(x, y)]
    })
}

pub fn directions<F: Float>(launch: &mut Launch) -> Status<Job> {
    let (dimensions, gpu) = (u64::from(launch.module.constants.path), launch.gpu);
    let words: u64 = launch.arguments.take()?;
    results(launch, move |at| {
        let mut addresses = (words + 8 * at * (dimensions - 1)..).step_by(8);
        let next = || load(gpu, addresses.next().unwrap(), false);
        if dimensions == 2 {
            direction::<F, 2>(next).into()
        } else {
            direction::<F, 3>(next).into()
        }
    })
}

fn results<F: Float>(
    launch: &mut Launch,
    of: impl Fn(u64) -> Vec<F> + Send + 'static,
) -> Status<Job> {
    let (count, gpu): (u64, _) = (launch.arguments.take()?, launch.gpu);
    let out = gpu.region(launch.arguments.take()?, 0)?;
    Ok(Box::new(move || {
        cues::watch(count, gpu.multiprocessors())?;
        out.write(&Vec::from_iter((0..count).flat_map(of)))
    }))
}

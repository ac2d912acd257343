//! The kernels that apply a function to arrays, or make directions of words.

use parlcg_core::Float;
use parlcg_core::internal::{Choice, Elementary, direction};
use parlcg_kernel::Column;

use super::gpu::Gpu;
use super::launch::{Job, Launch};
use super::{Status, cues};

/// Reads an element of a column, which must be in the GPU's memory.
pub fn load(gpu: &Gpu, column: &Column, position: u64) -> u64 {
    let size = if column.is_f32 { 4 } else { 8 };
    gpu.region(column.from(position).address, size)
        .expect("the element is on the GPU")
        .load(0, size)
}

pub fn function<F: Float>(launch: &mut Launch) -> Status<Job> {
    let (function, gpu) = (Elementary::from_tag(launch.module.constants.path), launch.gpu);
    let columns: [Column; 2] = launch.arguments.take()?;
    results(launch, move |at| {
        let [x, y] = columns.map(|it| it.real(it.bits(at, |column, at| load(gpu, column, at))));
        vec![function.of::<F>(x, y)]
    })
}

pub fn directions<F: Float>(launch: &mut Launch) -> Status<Job> {
    let (dimensions, gpu) = (u64::from(launch.module.constants.path), launch.gpu);
    let words = Column { address: launch.arguments.take()?, ..Column::default() };
    results(launch, move |at| {
        let mut positions = at * (dimensions - 1)..;
        let next = || load(gpu, &words, positions.next().unwrap());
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

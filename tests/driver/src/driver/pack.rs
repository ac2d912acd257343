//! The kernels that read an array of any type and strides, or of weights.

use parlcg_kernel::{Axis, Choices, MOST_AXES, Pack, SumTile, TablePart};

use super::launch::{Job, Launch};
use super::{Status, cues, demand};

pub fn job(launch: &mut Launch) -> Status<Job> {
    let (job, axes): (Pack, [Axis; MOST_AXES]) =
        (launch.arguments.take()?, launch.arguments.take()?);
    let (gpu, threads, size) = (launch.gpu, launch.threads, job.element.size());
    let array = gpu.region(launch.arguments.take()?, size)?;
    let target = gpu.region(launch.arguments.take()?, job.count as usize * size_of::<u64>())?;
    let index: u64 = launch.arguments.take()?;
    let report = (index != 0).then(|| gpu.error_index(index)).transpose()?;
    Ok(Box::new(move || {
        cues::watch(job.count, gpu.multiprocessors())?;
        let mut numbers = vec![0; job.count as usize];
        let of_thread = |thread| {
            let store = |position: u64, number| numbers[position as usize] = number;
            job.run(|at| axes[at], (thread, threads), |offset| array.load(offset, size), store)
        };
        let negative = (0..threads).filter_map(of_thread).min();
        report.into_iter().for_each(|report| report(negative));
        target.write(&numbers)
    }))
}

pub fn choices(launch: &mut Launch) -> Status<Job> {
    let (weights, axes): (Pack, [Axis; MOST_AXES]) =
        (launch.arguments.take()?, launch.arguments.take()?);
    let (gpu, threads, size) = (launch.gpu, launch.threads, weights.element.size());
    let array = gpu.region(launch.arguments.take()?, size)?;
    let weight = move |it| weights.number(|at| axes[at], |offset| array.load(offset, size), it);
    let (job, words, out): (Choices, u64, u64) =
        (launch.arguments.take()?, launch.arguments.take()?, launch.arguments.take()?);
    let watch = move || cues::watch(job.count * u64::from(job.categories), gpu.multiprocessors());
    if words == 0 {
        let report = gpu.error_index(out)?;
        return Ok(Box::new(move || {
            report((0..threads).filter_map(|it| job.first_refused((it, threads), &weight)).min());
            watch()
        }));
    }
    let (words, target) = (gpu.region(words, job.count as usize * 8)?, gpu.region(out, 0)?);
    Ok(Box::new(move || {
        watch()?;
        let mut choices = vec![0; job.count as usize];
        for thread in 0..threads {
            let store = |row: u64, choice| choices[row as usize] = choice;
            job.run((thread, threads), &weight, |row| words.load(8 * row as i64, 8), store);
        }
        match job.is_narrow {
            true => target.write(&Vec::from_iter(choices.iter().map(|&it| it as u32))),
            false => target.write(&choices),
        }
    }))
}

pub fn table(launch: &mut Launch) -> Status<Job> {
    let (job, threads): (TablePart, _) = (launch.arguments.take()?, launch.threads);
    let table = launch.gpu.region(launch.arguments.take()?, job.len as usize * 8)?;
    Ok(Box::new(move || {
        let (before, mut after) = (table.words(), table.words());
        for thread in 0..threads {
            let store = |position: u32, entry| after[position as usize] = entry;
            job.run((thread, threads), |position| before[position as usize], store);
        }
        table.write(&after)
    }))
}

pub fn running_sums(launch: &mut Launch) -> Status<Job> {
    let (count, replaces): (u32, u32) = (launch.arguments.take()?, launch.arguments.take()?);
    let terms = launch.gpu.region(launch.arguments.take()?, count as usize * 8)?;
    let (address, len) = (launch.arguments.take()?, count.div_ceil(SumTile::LEN));
    let pinned = launch.gpu.pinned_for_kernel(address, len as usize * size_of::<SumTile>())?;
    demand!(len <= launch.threads, "{len} tiles have only {} threads", launch.threads);
    Ok(Box::new(move || {
        let (before, mut after) = (terms.words(), terms.words());
        // SAFETY: the memory is held, and the host leaves it alone while the kernel runs.
        let tiles =
            unsafe { std::slice::from_raw_parts_mut(address as *mut SumTile, len as usize) };
        for (number, tile) in (0..).zip(tiles) {
            let store = |position: u32, sum: f64| after[position as usize] = sum.to_bits();
            tile.run((number, count), |position| f64::from_bits(before[position as usize]), store);
        }
        drop(pinned);
        terms.write(if replaces == 0 { &before } else { &after })
    }))
}

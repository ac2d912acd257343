//! The kernels that generate, run one thread after another.

use bytemuck::{bytes_of, cast_slice, pod_read_unaligned};
use parlcg_core::internal::{
    Below32, Below64, Binary64, Binary128, Family, Form, Modular32, Modular64, Mrg, Real, Scaled,
    Shape, StaticPieces, Whole128, Word,
};
use parlcg_kernel::{Fill, Gather, Output, Source, Sums, Table, ThreadLadder};

use super::gpu::Gpu;
use super::launch::{Job, Launch};
use super::memory::Region;
use super::{Status, cues, demand};

pub fn job(job: &str, family: &str, shape: &str, launch: &mut Launch) -> Option<Status<Job>> {
    match family {
        Binary128::NAME if shape == Whole128::NAME => of_shape::<Binary128, Whole128>(job, launch),
        Binary64::NAME => of_family::<Binary64>(job, shape, launch),
        Binary128::NAME => of_family::<Binary128>(job, shape, launch),
        Modular32::NAME => of_family::<Modular32>(job, shape, launch),
        Modular64::NAME => of_family::<Modular64>(job, shape, launch),
        Mrg::NAME => of_family::<Mrg>(job, shape, launch),
        _ => None,
    }
}

fn of_family<F: Family>(job: &str, shape: &str, launch: &mut Launch) -> Option<Status<Job>> {
    match (job, shape) {
        ("sums", Scaled::<f32>::NAME) => Some(sums::<F, f32>(launch)),
        ("sums", Scaled::<f64>::NAME) => Some(sums::<F, f64>(launch)),
        (_, Scaled::<f32>::NAME) => of_shape::<F, Scaled<f32>>(job, launch),
        (_, Scaled::<f64>::NAME) => of_shape::<F, Scaled<f64>>(job, launch),
        (_, Below32::NAME) => of_shape::<F, Below32>(job, launch),
        (_, Below64::NAME) => of_shape::<F, Below64>(job, launch),
        _ => None,
    }
}

fn of_shape<F: Family, S: Shape>(job: &str, launch: &mut Launch) -> Option<Status<Job>> {
    match job {
        "fill" => Some(fill::<F, S>(launch)),
        "short" if F::NAME == Binary128::NAME => Some(short::<S>(launch)),
        "gather" => Some(gather::<F, S>(launch)),
        _ => None,
    }
}

fn fill<F: Family, S: Shape>(launch: &mut Launch) -> Status<Job> {
    let (ladder, fill): (ThreadLadder<F>, Fill<F, S>) =
        (launch.arguments.take()?, launch.arguments.take()?);
    take_table(launch, &fill.source)?;
    let (values, threads) = (Values::take(launch)?, launch.threads);
    Ok(Box::new(move || {
        values.store(size_of::<S::Bits>(), &|memory| {
            (0..threads).for_each(|thread| fill.run(&ladder, thread, &StaticPieces, memory));
        })
    }))
}

fn short<S: Shape>(launch: &mut Launch) -> Status<Job> {
    let fill: Fill<Binary128, S> = launch.arguments.take()?;
    take_table(launch, &fill.source)?;
    let (values, threads) = (Values::take(launch)?, launch.threads);
    Ok(Box::new(move || {
        values.store(size_of::<S::Bits>(), &|memory| {
            (0..threads).for_each(|thread| fill.run_short(thread, &StaticPieces, memory));
        })
    }))
}

fn gather<F: Family, S: Shape>(launch: &mut Launch) -> Status<Job> {
    let (ladder, gather): (ThreadLadder<F>, Gather<F, S>) =
        (launch.arguments.take()?, launch.arguments.take()?);
    take_table(launch, &gather.source)?;
    let ids = launch.gpu.region(launch.arguments.take()?, 0)?;
    let (values, threads) = (Values::take(launch)?, launch.threads);
    Ok(Box::new(move || {
        let ids = ids.with(|bytes| bytes.to_vec());
        let id = |entry: u64| pod_read_unaligned(&ids[entry as usize * 8..][..8]);
        values.store(size_of::<S::Bits>(), &|memory| {
            for thread in 0..threads {
                gather.run(&ladder, thread, &StaticPieces, id, |at, it| memory.store(at, it));
            }
        })
    }))
}

fn sums<F: Family, T: Real>(launch: &mut Launch) -> Status<Job> {
    let (ladder, sums): (ThreadLadder<F>, Sums<F, T>) =
        (launch.arguments.take()?, launch.arguments.take()?);
    take_table(launch, &sums.source)?;
    let (rounded, exact): (u64, u64) = (launch.arguments.take()?, launch.arguments.take()?);
    let out = launch.gpu.region(if rounded == 0 { exact } else { rounded }, 0)?;
    let threads = launch.threads;
    Ok(Box::new(move || {
        let mut totals = vec![0; sums.count as usize];
        for thread in 0..threads {
            sums.run(&ladder, thread, &StaticPieces, |sum, share| {
                totals.get_mut(sum as usize).into_iter().for_each(|total| *total += share);
            });
        }
        match rounded {
            0 => out.write(&totals),
            _ => out.write(&Vec::from_iter(totals.iter().map(|&it| sums.window.round(it)))),
        }
    }))
}

/// Checks the normal's table on the device, so that the host's can take its place.
fn take_table<F: Family, S: Shape>(launch: &mut Launch, source: &Source<F, S>) -> Status {
    let table: Table = launch.arguments.take()?;
    let choices = [&source.choices()[..], &[table.staging as u32]].concat();
    let compiled = launch.module.choices.get_or_init(|| choices.clone());
    demand!(choices == *compiled, "a module for the choices {compiled:?} ran {choices:?}");
    match (source.shape.choices().0, S::Word::BITS) {
        (Form::StandardNormal | Form::Normal, 32) => check_pieces::<f32>(launch, table),
        (Form::StandardNormal | Form::Normal, _) => check_pieces::<f64>(launch, table),
        _ => Ok(()),
    }
}

fn check_pieces<T: Real>(launch: &Launch, table: Table) -> Status {
    let staged = table.staged_pieces * size_of::<T::Piece>() as u32 * Table::COPIES;
    demand!(staged <= launch.shared_bytes, "the staged table does not fit in shared memory");
    let pieces: Vec<T> = T::normal_pieces().iter().flat_map(AsRef::as_ref).copied().collect();
    let is_there = |bytes: &mut [u8]| bytes.starts_with(cast_slice(&pieces));
    demand!(launch.gpu.region(table.address, 0)?.with(is_there), "the table is not on the GPU");
    Ok(())
}

/// Where a kernel is to store its values.
struct Values {
    gpu: &'static Gpu,
    address: u64,
    region: Region,
}

/// The same while it runs.
struct Memory<'a> {
    bytes: &'a mut [u8],
    /// The end of the furthest store, which may lie past `bytes`.
    end: usize,
    has_groups: bool,
}

impl Values {
    fn take(launch: &mut Launch) -> Status<Self> {
        let (gpu, address) = (launch.gpu, launch.arguments.take()?);
        Ok(Self { gpu, address, region: gpu.region(address, 0)? })
    }

    fn store(&self, size: usize, kernel: &dyn Fn(&mut Memory)) -> Status {
        self.region.with(|bytes| {
            let mut memory = Memory { bytes, end: 0, has_groups: false };
            kernel(&mut memory);
            let Memory { bytes, end, has_groups } = memory;
            demand!(end <= bytes.len(), "a kernel wrote {end} bytes where {} fit", bytes.len());
            let alignment = if has_groups { 16 } else { size as u64 };
            demand!(self.address.is_multiple_of(alignment), "a kernel's stores are misaligned");
            cues::corrupt(self.gpu, &mut bytes[..end], size);
            Ok(())
        })
    }
}

impl Memory<'_> {
    #[inline(always)]
    fn put(&mut self, start: usize, bytes: &[u8]) {
        self.end = self.end.max(start + bytes.len());
        if let Some(room) = self.bytes.get_mut(start..start + bytes.len()) {
            room.copy_from_slice(bytes);
        }
    }
}

impl<W: Word> Output<W> for Memory<'_> {
    #[inline(always)]
    fn store_group(&mut self, position: u64, group: W::Group) {
        self.has_groups = true;
        self.put(position as usize * size_of::<W>(), cast_slice(group.as_ref()));
    }

    #[inline(always)]
    fn store(&mut self, position: u64, value: W) {
        self.put(position as usize * size_of::<W>(), bytes_of(&value));
    }
}

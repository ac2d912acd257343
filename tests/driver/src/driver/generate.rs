//! The kernels that generate, run one thread after another.

use bytemuck::{bytes_of, cast_slice, pod_read_unaligned};
use parlcg_core::internal::{
    AnySampler, Binary64, Binary128, Choice, Family, Modular32, Modular64, Mrg, Plain, Real, Repr,
    Sampler, Word, normal,
};
use parlcg_core::with_sampler;
use parlcg_kernel::{
    Constants, Destination, Fill, Gather, NormalTable, Sampling, Staging, Sums, ThreadLadder,
    with_widths,
};

use super::gpu::Gpu;
use super::launch::{Job, Launch};
use super::memory::Region;
use super::{Status, cues, demand, misuse};

/// The kernel whose name has these parts. It takes the code path that is written in its PTX,
/// whatever its arguments say, as the real one does.
pub fn job([job, family, word, bits]: [&str; 4], launch: &mut Launch) -> Status<Job> {
    let Sampling { sampler, normal } = launch.arguments.take()?;
    let (profile, pasted) = (sampler.profile(), launch.module.sampler.as_deref());
    demand!(pasted == Some(profile.name), "a module for {pasted:?} ran {}", profile.name);
    let widths =
        [profile.word_bits as usize, 8 * profile.value_type.size()].map(|it| format!("u{it}"));
    demand!(widths == [word, bits], "a kernel from {word} to {bits} ran {}", profile.name);
    match profile.word_bits {
        _ if !profile.reads_normals => {}
        32 => check_pieces::<f32>(launch, normal)?,
        _ => check_pieces::<f64>(launch, normal)?,
    }
    let pasted = Pasted { sampler, constants: launch.module.constants };
    with_widths!(profile, W, B => match family {
        Binary64::NAME => of_family::<Binary64, W, B>(job, pasted, launch),
        Binary128::NAME => of_family::<Binary128, W, B>(job, pasted, launch),
        Modular32::NAME => of_family::<Modular32, W, B>(job, pasted, launch),
        Modular64::NAME => of_family::<Modular64, W, B>(job, pasted, launch),
        Mrg::NAME => of_family::<Mrg, W, B>(job, pasted, launch),
        _ => Err(misuse!("the stand-in has no family {family}")),
    })
}

/// A sampler in a module's gaps.
#[derive(Clone, Copy)]
struct Pasted {
    sampler: AnySampler,
    constants: Constants,
}

impl Pasted {
    fn bits(&self, word: u128) -> u128 {
        let context = Plain(Choice::from_tag(self.constants.unit));
        with_sampler!(self.sampler, it => {
            let value = it.with_path(self.constants.path).sample(Word::from_low(word), &context);
            Word::from_low(value.to_word())
        })
    }

    fn sample<W: Word, B: Word>(&self) -> impl Fn(W) -> B {
        |word| B::from_low(self.bits(word.into()))
    }
}

fn of_family<F: Family, W: Word, B: Word>(
    job: &str,
    pasted: Pasted,
    launch: &mut Launch,
) -> Status<Job> {
    match (job, B::BITS) {
        ("fill", _) => fill::<F, W, B>(Some(launch.arguments.take()?), pasted, launch),
        ("short", _) => fill::<F, W, B>(None, pasted, launch),
        ("gather", _) => gather::<F, W, B>(pasted, launch),
        ("sums", 32) => sums::<F, W, f32>(pasted, launch),
        ("sums", 64) => sums::<F, W, f64>(pasted, launch),
        _ => Err(misuse!("the stand-in has no job {job}")),
    }
}

fn fill<F: Family, W: Word, B: Word>(
    ladder: Option<ThreadLadder<F>>,
    pasted: Pasted,
    launch: &mut Launch,
) -> Status<Job> {
    let mut fill: Fill<F, W, B> = launch.arguments.take()?;
    fill.origin.obey(&pasted.constants);
    let (values, threads) = (Values::take(launch)?, launch.threads);
    Ok(Box::new(move || {
        values.store(size_of::<B>(), &|memory| {
            (0..threads).for_each(|thread| match &ladder {
                Some(ladder) => fill.run(ladder, thread, pasted.sample(), memory),
                None => fill.run_short(thread, pasted.sample(), memory),
            });
        })
    }))
}

fn gather<F: Family, W: Word, B: Word>(pasted: Pasted, launch: &mut Launch) -> Status<Job> {
    let (ladder, mut gather): (ThreadLadder<F>, Gather<F, W>) =
        (launch.arguments.take()?, launch.arguments.take()?);
    gather.origin.obey(&pasted.constants);
    let ids = launch.gpu.region(launch.arguments.take()?, 0)?;
    let (values, threads) = (Values::take(launch)?, launch.threads);
    Ok(Box::new(move || {
        let ids = ids.with(|bytes| bytes.to_vec());
        let id = |entry: u64| pod_read_unaligned(&ids[entry as usize * 8..][..8]);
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
    let threads = launch.threads;
    Ok(Box::new(move || {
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

/// Checks the normal's table on the device, so that the host's can take its place.
fn check_pieces<T: Real>(launch: &Launch, table: NormalTable) -> Status {
    let (pieces, piece_bytes) = (cast_slice::<T, u8>(normal::pieces()), normal::piece_bytes::<T>());
    demand!(table.piece_bytes == piece_bytes, "a piece is not {} bytes", table.piece_bytes);
    demand!(table.shared_bytes() <= launch.shared_bytes, "the staged table exceeds shared memory");
    let staging = match (table.staged_pieces * piece_bytes) as usize {
        0 => Staging::Nothing,
        staged if staged == pieces.len() => Staging::Everything,
        _ => Staging::Likeliest,
    };
    demand!(
        launch.module.constants.staging == staging as u32,
        "the PTX does not stage {staging:?}"
    );
    let is_there = |bytes: &mut [u8]| bytes.starts_with(pieces);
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

impl<W: Word> Destination<W> for Memory<'_> {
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

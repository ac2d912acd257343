//! Launching the kernels that generate values.

use std::ops::Range;
use std::sync::Arc;

use cudarc::driver::sys::CUstream;
use parlcg_core::internal::{
    AnySampler, Binary128, Choice, Family, Profile, Sampler, Unit, Word, normal,
};
use parlcg_kernel::{
    Constants, Fill, Gather, NormalTable, Origin, Sampling, Staging, Sums, with_widths,
};

use super::function::Function;
use super::grid::Grid;
use super::ptx::Variant;
use super::resident::Resident;
use super::tables::DeviceTable;
use crate::stream::{Mapping, Span, Summation, with_origin};
use crate::{AnyStream, Result};

/// Below this many values, copying the table to shared memory takes longer than it saves.
const WORTH_STAGING: u64 = 1 << 23;
/// The rest of a multiprocessor's shared memory is the cache for the pieces that are not staged.
const MOST_STAGED: u32 = 128 << 10;
/// Below this many values, passing a ladder of 128-bit jumps takes longer than it saves.
const WORTH_A_LADDER: u64 = 1 << 17;
/// From this many groups of 16 bytes, a fill is bound by memory and not by its start.
const LONG_FILL: u64 = 1 << 23;

/// Where sums go.
#[derive(Clone, Copy)]
pub enum Totals {
    /// To this address, as `f64`.
    Rounded(u64),
    /// To this address, as `i128` quanta.
    Exact(u64),
}

/// A GPU and one of its CUDA streams. Every method only queues work.
#[derive(Clone, Copy)]
pub struct Launcher<'a> {
    pub gpu: &'a Resident,
    pub queue: CUstream,
}

/// A compiled kernel, its first argument, and its largest grid.
pub struct Ready {
    pub function: Arc<Function>,
    pub sampling: Sampling,
    pub widest: Grid,
    /// It must be held until the launch is queued.
    pub _table: Option<Arc<DeviceTable>>,
}

impl Launcher<'_> {
    /// Compiles every kernel that a fill from `stream` can need.
    pub fn prepare(self, stream: &AnyStream) -> Result<()> {
        for count in [0, WORTH_A_LADDER, WORTH_STAGING] {
            for first in [0, 1] {
                with_origin!(stream, first, it => self.fill_kernel(stream, it, count))?;
            }
        }
        Ok(())
    }

    /// # Safety
    /// The queue must be live, and `address` aligned for the values, with room for them.
    pub unsafe fn fill(self, stream: &AnyStream, span: Span, address: u64) -> Result<()> {
        // Values before the first 16-byte boundary get a launch of their own.
        let size = stream.value_size() as u64;
        let head = span.count.min(address.wrapping_neg() % 16 / size);
        let rest = self.gpu.properties.launches(span.count - head, 1);
        let rest = rest.map(|it| head + it.start..head + it.end);
        for Range { start, end } in (head > 0).then_some(0..head).into_iter().chain(rest) {
            let (first, address) = (span.index(start), address + start * size);
            // SAFETY: this is part of the caller's memory, aligned if it has a whole group.
            with_widths!(stream.profile(), W, B => with_origin!(stream, first, W, it => unsafe {
                self.fill_from::<_, W, B>(stream, it, end - start, address)
            }))?;
        }
        Ok(())
    }

    unsafe fn fill_from<F: Family, W: Word, B: Word>(
        self,
        stream: &AnyStream,
        origin: Origin<F, W>,
        count: u64,
        address: u64,
    ) -> Result<()> {
        let Ready { function, sampling, widest, _table } =
            self.fill_kernel(stream, origin, count)?;
        let grid = self.fill_grid(count / Fill::<F, W, B>::GROUP, stream.profile(), widest);
        // SAFETY: these are the kernels' parameters, and the caller vouches for the memory.
        unsafe {
            if is_short::<F>(count) {
                let job = Fill::<F, W, B>::short(origin, count, grid.threads());
                let table = self.gpu.step_jumps.address;
                return function.launch(self.queue, grid, &[&sampling, &job, &table, &address]);
            }
            let (job, ladder) = Fill::<F, W, B>::new(origin, count, grid.threads());
            function.launch(self.queue, grid, &[&sampling, &ladder, &job, &address])
        }
    }

    /// Memory takes stores fastest from one large block for each multiprocessor, whose threads stay
    /// together.
    pub fn grid_of_large_blocks(self, shared_bytes: u32) -> Grid {
        let large = Grid::widest(Grid::LARGEST_BLOCK, shared_bytes);
        Grid { blocks: large.blocks.min(self.gpu.properties.multiprocessors), ..large }
    }

    fn fill_grid(self, groups: u64, sampler: &Profile, widest: Grid) -> Grid {
        let multiprocessors = self.gpu.properties.multiprocessors;
        if groups >= LONG_FILL || widest.shared_bytes > 0 {
            return self.grid_of_large_blocks(widest.shared_bytes);
        }
        // Each thread pays for a jump, and then for its stores in turn. This balances the two.
        let balanced = groups.min(96 * groups.isqrt());
        // Cheap values keep memory busy with fewer threads.
        let each = if sampler.is_cheap { 256 } else { 512 };
        let threads = balanced.min(each * u64::from(multiprocessors));
        let block_threads = if threads < balanced { Grid::USUAL_BLOCK } else { 128 };
        Grid::widest(block_threads, 0).at_most(threads).evenly_over(multiprocessors)
    }

    fn fill_kernel<F: Family, W: Word>(
        self,
        stream: &AnyStream,
        origin: Origin<F, W>,
        count: u64,
    ) -> Result<Ready> {
        let job = if is_short::<F>(count) { "short" } else { "fill" };
        self.kernel(job, stream, &origin.in_pairs(), count)
    }

    /// `ids` is an address and a length, and `values` is an address and a width.
    ///
    /// # Safety
    /// The queue must be live, the ids must exist, and there must be room for the values of each.
    pub unsafe fn gather(
        self,
        stream: &AnyStream,
        (ids, entries): (u64, u64),
        (values, width): (u64, u64),
    ) -> Result<()> {
        self.gpu.properties.launches(entries, width).try_for_each(|Range { start, end }| {
            let ids = (ids + start * size_of::<u64>() as u64, end - start);
            let values = (values + start * width * stream.value_size() as u64, width);
            // SAFETY: these are some of the caller's ids, and their values.
            with_origin!(stream, 0, it => unsafe { self.gather_from(stream, it, ids, values) })
        })
    }

    unsafe fn gather_from<F: Family, W: Word>(
        self,
        stream: &AnyStream,
        origin: Origin<F, W>,
        (ids, entries): (u64, u64),
        (values, width): (u64, u64),
    ) -> Result<()> {
        let Ready { function, sampling, widest, _table } =
            self.kernel("gather", stream, &origin, 0)?;
        let grid = widest.at_most(entries * Gather::<F, W>::team_size(width));
        let (job, ladder) = Gather::new(origin, entries, width, grid.threads());
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe { function.launch(self.queue, grid, &[&sampling, &ladder, &job, &ids, &values]) }
    }

    /// Adds the terms of `job` in runs of `terms`, of which there are from 1 to 2^31 - 1.
    ///
    /// # Safety
    /// The queue must be live, and `totals` must have room for every run's.
    pub unsafe fn sums(self, job: &Summation, terms: u32, totals: Totals) -> Result<()> {
        // SAFETY: by the contract.
        with_origin!(job.stream, job.span.first, it => unsafe { self.sums_of(job, it, terms, totals) })
    }

    unsafe fn sums_of<F: Family, W: Word>(
        self,
        &Summation { stream, window, span: Span { count, .. } }: &Summation,
        origin: Origin<F, W>,
        terms: u32,
        totals: Totals,
    ) -> Result<()> {
        let Ready { function, sampling, widest, _table } =
            self.kernel("sums", stream, &origin, count)?;
        let sums = count.div_ceil(terms.into());
        let team = Sums::<F, W>::team_size(terms, sums, widest.threads());
        let grid = widest.at_most(sums * u64::from(team));
        let (job, ladder) = Sums::new(origin, window, terms, count, grid.threads());
        let (rounded, exact) = match totals {
            Totals::Rounded(address) => (address, 0),
            Totals::Exact(address) => (0, address),
        };
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe { function.launch(self.queue, grid, &[&sampling, &ladder, &job, &rounded, &exact]) }
    }

    /// The kernel that does `job` for `count` values.
    fn kernel<F: Family, W: Word>(
        self,
        job: &'static str,
        stream: &AnyStream,
        origin: &Origin<F, W>,
        count: u64,
    ) -> Result<Ready> {
        let (sampler, unit) = (*stream.sampler(), stream.unit());
        let constants = Constants {
            rule: origin.words.reading.rule.tag(),
            walk: origin.words.walk.tag(),
            unit: unit.tag(),
            fractions: matches!(
                (sampler, unit),
                (AnySampler::StandardF32(_), _) | (AnySampler::StandardF64(_), Unit::Truncated)
            )
            .into(),
            ..Constants::default()
        };
        self.with_sampler((job, F::NAME), stream.mapping(), constants, count)
    }

    /// The kernel of `job` and `family` with the sampler in its gaps, for `count` values.
    pub fn with_sampler(
        self,
        (job, family): (&'static str, &'static str),
        mapping: &Mapping,
        constants: Constants,
        count: u64,
    ) -> Result<Ready> {
        let (sampler, profile) = (mapping.sampler, mapping.profile());
        let (normal, staging) = self.normal_table(profile, count);
        let path = parlcg_core::with_sampler!(sampler, it => it.path());
        let constants = Constants { path, staging: staging as u32, ..constants };
        let widest = Grid::sharing(normal.shared_bytes());
        let variant = Variant::Generating { job, family, sampler: profile, constants };
        let function = self.gpu.kernel(variant, widest.shared_bytes)?;
        let copy = |table| self.gpu.tables.copy_for(table, &self.gpu.queue, self.queue);
        let _table = mapping.table.as_ref().map(copy).transpose()?;
        let table = _table.as_ref().map_or(0, |it| it.address());
        Ok(Ready { function, sampling: Sampling { sampler, normal, table }, widest, _table })
    }

    /// The table for the sampler's words, and how much of it a launch of `count` values stages.
    pub fn normal_table(self, sampler: &Profile, count: u64) -> (NormalTable, Staging) {
        let (pieces, piece_bytes) = match sampler.word_bits {
            32 => (&self.gpu.normal_f32, normal::piece_bytes::<f32>()),
            _ => (&self.gpu.normal_f64, normal::piece_bytes::<f64>()),
        };
        let budget = self.gpu.properties.shared_memory_per_block.min(MOST_STAGED);
        let fitting = budget / (piece_bytes * NormalTable::COPIES);
        let (staging, staged_pieces) = match pieces.bytes as u32 / piece_bytes {
            _ if !sampler.reads_normals || count < WORTH_STAGING => (Staging::Nothing, 0),
            all if fitting >= all => (Staging::Everything, all),
            _ => (Staging::Likeliest, fitting),
        };
        (NormalTable { address: pieces.address, piece_bytes, staged_pieces }, staging)
    }
}

fn is_short<F: Family>(count: u64) -> bool {
    F::NAME == Binary128::NAME && count < WORTH_A_LADDER
}

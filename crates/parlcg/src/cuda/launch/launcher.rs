//! What the launches of all generating kernels share.

use std::sync::Arc;

use parlcg_core::internal::{AnySampler, Choice, Family, Profile, Sampler, Unit, Word, normal};
use parlcg_kernel::{BACKLOG_BYTES, Constants, Middles, NormalTable, Origin, Sampling, Staging};

use super::counts;
use super::fill::DEFERRING;
use super::ptx::Variant;
use super::resident::Resident;
use super::tables::DeviceTable;
use crate::Result;
use crate::cuda::driver::{Function, Grid, Queue};
use crate::stream::{AnyStream, Mapping, Table};

/// Below this many values, copying the table to shared memory takes longer than it saves.
pub const WORTH_STAGING: u64 = 1 << 23;
/// The rest of a multiprocessor's shared memory is the cache for the pieces that are not staged.
const MOST_STAGED: u32 = 128 << 10;

/// A GPU and one of its CUDA streams. A method only queues work, unless it says that it waits, or
/// it needs a new table.
#[derive(Clone, Copy)]
pub struct Launcher<'a> {
    pub gpu: &'a Resident,
    pub queue: &'a Queue,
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
    /// Of grids that stay for a whole launch, memory takes stores fastest from one large block for
    /// each multiprocessor, whose threads stay together.
    pub fn grid_of_large_blocks(self, shared_bytes: u32) -> Grid {
        let large = Grid::widest(Grid::LARGEST_BLOCK, shared_bytes);
        Grid { blocks: large.blocks.min(self.gpu.properties.multiprocessors), ..large }
    }

    /// The kernel that does `job` for `count` values.
    pub fn kernel<F: Family, W: Word>(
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
        let mut counts = counts::tabled(&mapping.sampler, count);
        // A graph would outlive a table.
        if counts.is_some() && self.queue.is_capturing()? {
            counts = None;
        }
        let sampler = counts.map_or(mapping.sampler, |(tabled, _)| tabled);
        let profile = sampler.profile();
        let lists =
            if job == DEFERRING { BACKLOG_BYTES } else { constants.middles * Middles::BYTES };
        // The jumps to listed items compete for the cache, so there staging repays itself sooner.
        let reads = if job == "rows" { 4 * count } else { count };
        let (normal, staging) = self.normal_table(profile, reads, lists);
        let path = parlcg_core::with_sampler!(sampler, it => it.path());
        let constants = Constants { path, staging: staging as u32, ..constants };
        let widest = Grid::sharing(normal.shared_bytes() + lists);
        let variant = Variant::Generating { job, family, sampler: profile, constants };
        let function = self.gpu.kernel(variant, widest.shared_bytes)?;
        let (mut table, mut _table) = (0, None);
        if let Some((_, recipe)) = counts {
            table = _table.insert(self.gpu.tables.of_counts(recipe, &self.gpu.queue)?).address();
        } else if let Some(own) = &mapping.table {
            self.queue.refuse_capture("a weighted choice, whose table it would outlive")?;
            table = match own {
                Table::Host(words) => {
                    _table.insert(self.gpu.tables.copy_of(words, &self.gpu.queue)?).address()
                }
                Table::Gpu(address) => *address,
            };
        }
        Ok(Ready { function, sampling: Sampling { sampler, normal, table }, widest, _table })
    }

    /// The table for the sampler's words, and how much of it a launch of `count` values stages, which
    /// has `taken` some shared memory for other things.
    pub fn normal_table(self, sampler: &Profile, count: u64, taken: u32) -> (NormalTable, Staging) {
        // A piece of `f64` takes four reads, which the cache serves slowly.
        let (pieces, piece_bytes, worth_staging) = match sampler.word_bits {
            32 => (&self.gpu.normal_f32, normal::piece_bytes::<f32>(), WORTH_STAGING),
            _ => (&self.gpu.normal_f64, normal::piece_bytes::<f64>(), WORTH_STAGING / 16),
        };
        let budget = (self.gpu.properties.shared_memory_per_block - taken).min(MOST_STAGED);
        let fitting = budget / (piece_bytes * NormalTable::COPIES);
        let (staging, staged_pieces) = match pieces.bytes as u32 / piece_bytes {
            _ if !sampler.reads_normals || count < worth_staging => (Staging::Nothing, 0),
            all if fitting >= all => (Staging::Everything, all),
            _ => (Staging::Likeliest, fitting),
        };
        (NormalTable { address: pieces.address, piece_bytes, staged_pieces }, staging)
    }
}

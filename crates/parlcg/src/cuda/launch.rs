//! Launching the kernels that generate values.

use cudarc::driver::sys::CUstream;
use parlcg_core::internal::{AnyShape, Binary128, Family, Form, Real, Scaled, Shape, Window, Word};
use parlcg_kernel::{Fill, Gather, Source, Staging, Sums, Table};

use super::kernel::Grid;
use super::ptx::Variant;
use super::resident::{Loaded, Resident};
use crate::Result;
use crate::stream::{Plan, Span, with_source};

/// Below this many values, copying the table to shared memory takes longer than it saves.
pub const WORTH_STAGING: u64 = 1 << 23;
/// The rest of a multiprocessor's shared memory is the cache for the pieces that are not staged.
const MOST_STAGED: u32 = 128 << 10;
/// Below this many values, passing a ladder of 128-bit jumps takes longer than it saves.
pub const WORTH_A_LADDER: u64 = 1 << 17;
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
pub struct Launcher {
    pub gpu: &'static Resident,
    pub queue: CUstream,
}

impl Launcher {
    /// # Safety
    /// The queue must be live, and `address` aligned for the values, with room for them.
    pub unsafe fn fill(self, plan: &Plan, span: Span, address: u64) -> Result<()> {
        // Values before the first 16-byte boundary get a launch of their own.
        let size = plan.value_size() as u64;
        let head = span.count.min(address.wrapping_neg() % 16 / size);
        for (skipped, count) in [(0, head), (head, span.count - head)] {
            if count > 0 {
                let address = address + skipped * size;
                // SAFETY: this is part of the caller's memory, aligned if it has a whole group.
                with_source!(plan, span.index(skipped), source => unsafe {
                    self.fill_from(source, count, address)
                })?;
            }
        }
        Ok(())
    }

    unsafe fn fill_from<F: Family, S: Shape>(
        self,
        source: Source<F, S>,
        count: u64,
        address: u64,
    ) -> Result<()> {
        let (kernel, table) = self.fill_kernel(source, count)?;
        let grid =
            self.fill_grid(count / Fill::<F, S>::GROUP, source.shape.choices().0, kernel.grid);
        // SAFETY: these are the kernels' parameters, and the caller vouches for the memory.
        unsafe {
            if is_short::<F>(count) {
                let job = Fill::short(source, count, grid.threads());
                return kernel.function.launch(self.queue, grid, &[&job, &table, &address]);
            }
            let (job, ladder) = Fill::new(source, count, grid.threads());
            kernel.function.launch(self.queue, grid, &[&ladder, &job, &table, &address])
        }
    }

    fn fill_grid(self, groups: u64, form: Form, widest: Grid) -> Grid {
        let multiprocessors = self.gpu.hardware.multiprocessors;
        if groups >= LONG_FILL || widest.shared_bytes > 0 {
            // Memory takes stores fastest from one large block each, whose threads stay together.
            let large = Grid::widest(Grid::LARGEST_BLOCK, widest.shared_bytes);
            return Grid { blocks: large.blocks.min(multiprocessors), ..large };
        }
        // Each thread pays for a jump, and then for its stores in turn. This balances the two.
        let balanced = groups.min(96 * groups.isqrt());
        // Cheap values keep memory busy with fewer threads.
        let each = if matches!(form, Form::Raw | Form::Unit | Form::Uniform) { 256 } else { 512 };
        let threads = balanced.min(each * u64::from(multiprocessors));
        let block_threads = if threads < balanced { Grid::USUAL_BLOCK } else { 128 };
        Grid::widest(block_threads, 0).at_most(threads).evenly_over(multiprocessors)
    }

    /// The kernel for filling `count` values from `source`.
    pub fn fill_kernel<F: Family, S: Shape>(
        self,
        source: Source<F, S>,
        count: u64,
    ) -> Result<(&'static Loaded, Table)> {
        let job = if is_short::<F>(count) { "short" } else { "fill" };
        self.kernel(job, &source.in_pairs(), count)
    }

    /// `ids` is an address and a length, and `values` is an address and a width.
    ///
    /// # Safety
    /// The queue must be live, the ids must exist, and there must be room for the values of each.
    pub unsafe fn gather(self, plan: &Plan, ids: (u64, u64), values: (u64, u64)) -> Result<()> {
        // SAFETY: by the contract.
        with_source!(plan, 0, source => unsafe { self.gather_from(source, ids, values) })
    }

    unsafe fn gather_from<F: Family, S: Shape>(
        self,
        source: Source<F, S>,
        (ids, entries): (u64, u64),
        (values, width): (u64, u64),
    ) -> Result<()> {
        let (kernel, table) = self.kernel("gather", &source, 0)?;
        let grid = kernel.grid.at_most(entries * Gather::<F, S>::team_size(width));
        let (job, ladder) = Gather::new(source, entries, width, grid.threads());
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe { kernel.function.launch(self.queue, grid, &[&ladder, &job, &table, &ids, &values]) }
    }

    /// Adds the floats in `span` in runs of `terms`, of which there are from 1 to 2^31 - 1.
    ///
    /// # Safety
    /// The queue must be live, and `totals` must have room for every run's.
    pub unsafe fn sums(
        self,
        (plan, window): (&Plan, Window),
        span: Span,
        terms: u32,
        totals: Totals,
    ) -> Result<()> {
        let runs = (window, terms, span.count);
        // SAFETY: by the contract.
        unsafe {
            match plan.shape {
                AnyShape::Scaled32(shape) => {
                    with_source!(plan, span.first, shape, it => self.sums_of(it, runs, totals))
                }
                AnyShape::Scaled64(shape) => {
                    with_source!(plan, span.first, shape, it => self.sums_of(it, runs, totals))
                }
                _ => unreachable!("floats have a scaled shape"),
            }
        }
    }

    unsafe fn sums_of<F: Family, T: Real>(
        self,
        source: Source<F, Scaled<T>>,
        (window, terms, count): (Window, u32, u64),
        totals: Totals,
    ) -> Result<()> {
        let (kernel, table) = self.kernel("sums", &source, count)?;
        let sums = count.div_ceil(terms.into());
        let team = Sums::<F, T>::team_size(terms, sums, kernel.grid.threads());
        let grid = kernel.grid.at_most(sums * u64::from(team));
        let (job, ladder) = Sums::new(source, window, terms, count, grid.threads());
        let (rounded, exact) = match totals {
            Totals::Rounded(address) => (address, 0),
            Totals::Exact(address) => (0, address),
        };
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe {
            kernel.function.launch(self.queue, grid, &[&ladder, &job, &table, &rounded, &exact])
        }
    }

    /// The kernel that does `job` for `count` values, and its view of the normal's table.
    fn kernel<F: Family, S: Shape>(
        self,
        job: &'static str,
        source: &Source<F, S>,
        count: u64,
    ) -> Result<(&'static Loaded, Table)> {
        let normal = matches!(source.shape.choices().0, Form::StandardNormal | Form::Normal);
        let staged = normal && count >= WORTH_STAGING;
        let (table, shared_bytes) = match S::Word::BITS {
            32 => self.table(&self.gpu.normal_f32, staged),
            _ => self.table(&self.gpu.normal_f64, staged),
        };
        // Each block has its own copy of the table, so those blocks are large.
        let block_threads = if staged { Grid::LARGEST_BLOCK } else { Grid::USUAL_BLOCK };
        let grid = Grid::widest(block_threads, shared_bytes);
        let [rule, walk, form, unit] = source.choices();
        let choices = [rule, walk, form, unit, table.staging as u32];
        let variant = Variant::Generating { job, family: F::NAME, shape: S::NAME, choices };
        Ok((self.gpu.kernel(variant, grid)?, table))
    }

    /// The table, and the shared memory that it takes.
    fn table<Piece>(self, pieces: &super::DeviceBuffer<Piece>, staged: bool) -> (Table, u32) {
        let budget = self.gpu.hardware.shared_memory_per_block.min(MOST_STAGED);
        let piece_bytes = size_of::<Piece>() as u32 * Table::COPIES;
        let (staging, staged_pieces) = match (budget / piece_bytes, pieces.len() as u32) {
            _ if !staged => (Staging::Nothing, 0),
            (fitting, all) if fitting >= all => (Staging::Everything, all),
            (fitting, _) => (Staging::Likeliest, fitting),
        };
        (Table { address: pieces.address, staged_pieces, staging }, staged_pieces * piece_bytes)
    }
}

fn is_short<F: Family>(count: u64) -> bool {
    F::NAME == Binary128::NAME && count < WORTH_A_LADDER
}

//! Launching the kernels that generate values.

use cudarc::driver::sys::CUstream;
use parlcg_core::internal::{AnyShape, Family, Form, Real, Scaled, Shape, Window, Word};
use parlcg_kernel::{Fill, Gather, Source, Staging, Sums, Table};

use super::kernel::Grid;
use super::ptx::Variant;
use super::resident::{Loaded, Resident};
use crate::Result;
use crate::stream::{Plan, Span, with_source};

/// Below this many values, copying the table to shared memory takes longer than it saves.
pub const WORTH_STAGING: u64 = 1 << 21;

pub fn tune(name: &str, default: u32) -> u32 {
    static ALL: std::sync::LazyLock<Vec<(String, u32)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("TUNE_")?.into(), v.parse().ok()?)))
            .collect()
    });
    ALL.iter().find(|it| it.0 == name).map_or(default, |it| it.1)
}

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
        let grid = kernel.grid.at_most(count / Fill::<F, S>::GROUP / tune("ROUNDS", 1) as u64);
        let (job, ladder) = Fill::new(source, count, grid.threads());
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe { kernel.function.launch(self.queue, grid, &[&ladder, &job, &table, &address]) }
    }

    /// The kernel for filling `count` values from `source`.
    pub fn fill_kernel<F: Family, S: Shape>(
        self,
        source: Source<F, S>,
        count: u64,
    ) -> Result<(&'static Loaded, Table)> {
        self.kernel("fill", &source.in_pairs(), count, tune("FILL_BLOCKS", 4))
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
        let (kernel, table) = self.kernel("gather", &source, 0, 8)?;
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
        let (kernel, table) = self.kernel("sums", &source, count, tune("SUM_BLOCKS", 8))?;
        let team = Sums::<F, T>::team_size(terms);
        let grid = kernel.grid.at_most(count.div_ceil(terms.into()) * u64::from(team));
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
        blocks: u32,
    ) -> Result<(&'static Loaded, Table)> {
        let normal = matches!(source.shape.choices().0, Form::StandardNormal | Form::Normal);
        let staged = normal && count >= tune("WORTH", WORTH_STAGING as u32).into();
        let (table, shared_bytes) = match S::Word::BITS {
            32 => self.table(&self.gpu.normal_f32, staged),
            _ => self.table(&self.gpu.normal_f64, staged),
        };
        let widest = if staged {
            // Each block has its own copy of the table, so blocks are few and large.
            Grid {
                blocks: tune("STAGED_BLOCKS", 2),
                block_threads: tune("STAGED_THREADS", 512),
                shared_bytes,
            }
        } else {
            Grid { blocks, block_threads: tune("THREADS", 256), shared_bytes }
        };
        let [rule, walk, form, unit] = source.choices();
        let choices = [rule, walk, form, unit, table.staging as u32];
        let variant = Variant::Generating { job, family: F::NAME, shape: S::NAME, choices };
        Ok((self.gpu.kernel(variant, widest)?, table))
    }

    /// The table, and the shared memory that it takes.
    fn table<Piece>(self, pieces: &super::DeviceBuffer<Piece>, staged: bool) -> (Table, u32) {
        let budget = self.gpu.hardware.shared_memory_per_block.min(tune("SHARED_KB", 81) << 10);
        let piece_bytes = size_of::<Piece>() as u32 * Table::COPIES;
        let (staging, staged_pieces) = match (budget / piece_bytes, pieces.len() as u32) {
            _ if !staged => (Staging::Nothing, 0),
            (fitting, all) if fitting >= all => (Staging::Everything, all),
            (fitting, _) => (Staging::Likeliest, fitting),
        };
        (Table { address: pieces.address, staged_pieces, staging }, staged_pieces * piece_bytes)
    }
}

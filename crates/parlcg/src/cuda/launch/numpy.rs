//! Running the kernels that make NumPy's values, on one batch of words after another.

use std::mem::offset_of;

use parlcg_core::internal::Choice;
use parlcg_core::internal::numpy::{Rejection, Ziggurats};
use parlcg_core::with_rejection;
use parlcg_kernel::numpy::{Batch, Stretch, Summary, Worksheet};
use parlcg_kernel::{Constants, WARP};

use super::launcher::Launcher;
use super::ptx::Variant;
use crate::Result;
use crate::cuda::driver::{Allocation, Grid, KernelArgument, Pinned, call};
use crate::lock::lock;
use crate::numpy::NumpyCall;

const GRID: Grid = Grid {
    blocks: Worksheet::TILES / Grid::USUAL_BLOCK,
    block_threads: Grid::USUAL_BLOCK,
    shared_bytes: size_of::<Ziggurats>() as u32,
};

impl Launcher<'_> {
    /// Counts the attempts that start in the first `words` words.
    pub fn count_numpy(self, call: &NumpyCall, words: u32) -> Result<Stretch> {
        self.with_scratch(|scratch| {
            let mut counted = Stretch::default();
            while counted.end < words {
                let call = &call.skipping(counted.end);
                let mut batcher = Batcher::new(self, scratch, call, (words - counted.end).into());
                let strips = batcher.count()?;
                let strips = &batcher.summary().strips[..strips];
                counted.end += strips.last().map_or(0, |it| it.end);
                counted.values += strips.iter().map(|it| it.values).sum::<u32>();
            }
            Ok(counted)
        })
    }

    /// Writes `count` values and waits for them. Returns the words that they took.
    ///
    /// # Safety
    /// `address` must be aligned for the values, with room for them.
    pub unsafe fn write_numpy(self, call: &NumpyCall, address: u64, count: u64) -> Result<u64> {
        self.with_scratch(|scratch| {
            let (mut words, mut values) = (0, 0);
            while values < count {
                let (call, wanted) = (&call.skipping(words), count - values);
                let mut batcher = Batcher::new(self, scratch, call, call.words_for(wanted));
                // SAFETY: by the contract.
                let made =
                    unsafe { batcher.write(address + values * call.value_size as u64, wanted) }?;
                (words, values) = (words + u64::from(made.end), values + u64::from(made.values));
            }
            Ok(words)
        })
    }

    /// Lends `body` working memory. Allocating that takes longer than most calls.
    fn with_scratch<T>(self, body: impl FnOnce(&mut NumpyScratch) -> Result<T>) -> Result<T> {
        let spare = lock(&self.gpu.spare_numpy_scratch).take();
        let new = || -> Result<_> {
            Ok(NumpyScratch {
                worksheet: Allocation::new(&self.gpu.queue, size_of::<Worksheet>())?,
                summary: Pinned::new(&self.queue.context, size_of::<Summary>())?,
            })
        };
        let mut scratch = spare.map_or_else(new, Ok)?;
        let outcome = body(&mut scratch);
        let finished = self.queue.synchronize();
        let outcome = outcome.and_then(|it| finished.map(|()| it))?;
        *lock(&self.gpu.spare_numpy_scratch) = Some(scratch);
        Ok(outcome)
    }
}

/// The memory of a [`Worksheet`] and of a [`Summary`].
#[derive(Debug)]
pub struct NumpyScratch {
    worksheet: Allocation,
    summary: Pinned,
}

/// Takes one batch through the kernels.
struct Batcher<'a> {
    launcher: Launcher<'a>,
    worksheet: u64,
    summary: &'a mut Pinned,
    call: &'a NumpyCall,
    len: u32,
    tile_len: u32,
}

impl<'a> Batcher<'a> {
    /// For as many of `words` as fit in the worksheet.
    fn new(
        launcher: Launcher<'a>,
        scratch: &'a mut NumpyScratch,
        call: &'a NumpyCall,
        words: u64,
    ) -> Self {
        let len = words.min((Worksheet::TILES * call.tiling.tile).into()) as u32;
        let tile_len = len.div_ceil(Worksheet::TILES).next_multiple_of(WARP);
        let NumpyScratch { worksheet, summary } = scratch;
        Self { launcher, worksheet: worksheet.address, summary, call, len, tile_len }
    }

    /// Marks the words, and returns how many strips there are up to the first wrong guess. The next
    /// batch starts there, and so redoes that tile.
    fn count(&mut self) -> Result<usize> {
        let tiles = self.len.div_ceil(self.tile_len);
        let strips = tiles.div_ceil(WARP) as usize;
        if self.call.never_rejects() {
            return self.mark_every_word().map(|()| strips);
        }
        let join =
            Variant::Numpy { job: "join", subject: "tiles", constants: Constants::default() };
        let (join, queue) = (self.launcher.gpu.kernel(join, 0)?, self.launcher.queue);
        let (grid, summary) =
            (Grid::widest(WARP, 0).at_most(strips as u64), self.summary.start as u64);
        // SAFETY: these are the kernels' parameters, and the batch fits in the worksheet.
        unsafe {
            self.launch("mark", GRID.at_most(tiles.into()), &[])?;
            join.launch(queue, grid, &[&tiles, &self.worksheet, &summary])?;
        }
        queue.synchronize()?;
        let mut joined = Stretch::default();
        Ok(self.summary().strips[..strips].iter().take_while(|it| joined.join(it)).count())
    }

    fn mark_every_word(&mut self) -> Result<()> {
        let (queue, marks) =
            (self.launcher.queue, self.worksheet + offset_of!(Worksheet, marks) as u64);
        // The last batch's kernel may still be reading its places.
        queue.synchronize()?;
        let bytes = self.len.div_ceil(WARP) as usize * size_of::<u32>();
        // SAFETY: the batch fits in the worksheet.
        queue.context.with(|| unsafe { call!(cuMemsetD8Async(marks, !0, bytes, queue.handle)) })?;
        let (len, strip_len) = (self.len, WARP * self.tile_len);
        for (start, strip) in (0..len).step_by(strip_len as usize).zip(&mut self.summary().strips) {
            let end = len.min(start + strip_len);
            *strip = Stretch { start, end, values: end - start };
        }
        Ok(())
    }

    /// Call it only after a wait, when no kernel is using it.
    fn summary(&mut self) -> &mut Summary {
        // SAFETY: the memory has its size and is aligned to a page, and any bits are numbers.
        unsafe { &mut *self.summary.start.cast() }
    }

    /// Queues the writing of the batch's values, or its first `wanted`, and returns their attempts.
    ///
    /// # Safety
    /// `address` must be aligned for the values, with room for `wanted`.
    unsafe fn write(&mut self, address: u64, wanted: u64) -> Result<Stretch> {
        let (wanted, counted) = (wanted.min(self.len.into()) as u32, self.count()?);
        let Summary { strips, places } = self.summary();
        let (mut used, mut made, mut last) = (0, 0, Stretch::default());
        while used < counted && made < wanted {
            last = Stretch { values: strips[used].values.min(wanted - made), ..strips[used] };
            (places[used], made, used) = (made, made + last.values, used + 1);
        }
        let grid = GRID.at_most(used as u64 * u64::from(WARP));
        places[used..=(grid.threads() / WARP) as usize].fill(made);
        // SAFETY: the summary holds a place for each warp, and none lies beyond `wanted`.
        unsafe { self.launch("write", grid, &[self.summary.start as u64, address]) }?;
        // The host retraces the last strip while the GPU writes.
        let end = if made == wanted {
            self.call.end_of_values(last.start, last.values)
        } else {
            last.end
        };
        Ok(Stretch { start: 0, end, values: made })
    }

    /// # Safety
    /// The kernel must take `more` addresses, and stay within their memory and the worksheet.
    unsafe fn launch(&self, job: &'static str, grid: Grid, more: &[u64]) -> Result<()> {
        // SAFETY: by the contract.
        with_rejection!(self.call.rejection, it => unsafe { self.launch_as(it, job, grid, more) })
    }

    unsafe fn launch_as<R: Rejection>(
        &self,
        rejection: R,
        job: &'static str,
        grid: Grid,
        more: &[u64],
    ) -> Result<()> {
        let Self { launcher, worksheet, call, len, tile_len, .. } = self;
        let origin = call.origin::<R::Word>();
        let (rule, walk) = (origin.words.reading.rule.tag(), origin.words.walk.tag());
        let constants = Constants { rule, walk, ..Constants::default() };
        let variant = Variant::Numpy { job, subject: call.rejection.name(), constants };
        let function = launcher.gpu.kernel(variant, grid.shared_bytes)?;
        let (batch, ladder) = Batch::new(rejection, origin, [*len, *tile_len, call.tiling.run_up]);
        let mut arguments: Vec<&dyn KernelArgument> =
            vec![&batch, &ladder, &launcher.gpu.ziggurats.address, worksheet];
        arguments.extend(more.iter().map(|it| it as &dyn KernelArgument));
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe { function.launch(launcher.queue, grid, &arguments) }
    }
}

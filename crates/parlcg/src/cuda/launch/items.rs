//! Launching the kernels that draw from a key's items.

use parlcg_core::internal::Word;
use parlcg_kernel::{
    AnyRows, Constants, IdRange, ItemList, PathWords, RangeRows, Rows, WARP, with_widths,
};

use super::launcher::{Launcher, Ready};
use super::ptx::Variant;
use crate::Result;
use crate::cuda::driver::Grid;
use crate::items::{Draws, IdList};

/// Below this many rows, or four times as many values, each thread's first jumps take longer than
/// leaping saves.
const WORTH_LEAPING: u64 = 1 << 19;
/// Below this many rows, listing the middles takes longer than it saves.
const WORTH_MIDDLES: u64 = 1 << 21;

impl Launcher<'_> {
    /// # Safety
    /// Lists on a GPU must be readable by this one, and `address` must be
    /// aligned for the values, with room for them.
    pub unsafe fn draw(self, draws: &Draws, address: u64) -> Result<()> {
        self.gpu.properties.launches(draws.ids.count(), draws.width).try_for_each(|rows| {
            let address = address + rows.start * draws.row_bytes() as u64;
            // SAFETY: these are some of the caller's rows.
            with_widths!(draws.mapping.profile(), W, B => unsafe {
                self.draw_as::<W, B>(&draws.part(rows), address)
            })
        })
    }

    /// Writes to `out` the key at `parent`, followed by the path with these `words` and any `number`.
    ///
    /// # Safety
    /// The addresses must be this GPU's, of two keys and an `i64`. That of no number is 0.
    pub unsafe fn child(self, parent: u64, words: &[u32], number: u64, out: u64) -> Result<()> {
        let function = self.gpu.kernel(Variant::Standalone { job: "child", value: "key" }, 0)?;
        let (some, later) = words.split_at(words.len().min(PathWords::MOST));
        let mut path = PathWords { count: some.len() as u32, ..PathWords::default() };
        path.words[..some.len()].copy_from_slice(some);
        let (grid, last) =
            (Grid::widest(WARP, 0).at_most(1), if later.is_empty() { number } else { 0 });
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe {
            function.launch(self.queue, grid, &[&parent, &path, &last, &out])?;
            if later.is_empty() { Ok(()) } else { self.child(out, later, number, out) }
        }
    }

    /// The items of `draws`, whose lists are on the GPU, as a kernel takes them.
    pub fn item_list(self, &Draws { ids, own_steps, on_gpu, .. }: &Draws) -> ItemList {
        let address_of =
            |list| if let Some(IdList::Gpu { address, .. }) = list { address } else { 0 };
        let range = match ids {
            IdList::Range(range) => range,
            IdList::Gpu { count, .. } => IdRange { first: 0, step: 0, count },
            IdList::Host(_) => unreachable!("the ids have been uploaded"),
        };
        ItemList {
            range,
            ids: address_of(Some(ids)),
            own_steps: address_of(own_steps),
            item_jumps: self.gpu.item_jumps.address,
            own_jumps: self.gpu.own_jumps.address,
            key: on_gpu.key_address,
            refused_bits: u64::from(on_gpu.has_signed_ids) << 63,
        }
    }

    unsafe fn draw_as<W: Word, B: Word>(self, draws: &Draws, address: u64) -> Result<()> {
        let &Draws { zero, mapping, ids, width, .. } = draws;
        let (rows, count, list) = (Rows::<W>::new(zero, width), ids.count(), self.item_list(draws));
        let (has_key, half) = ((list.key != 0).into(), draws.on_gpu.half.map_or(0, |it| it as u32));
        let kernel = |job, constants, values| {
            self.with_sampler(
                (job, "key"),
                mapping,
                Constants { has_key, half, ..constants },
                values,
            )
        };
        let large = self.grid_of_large_blocks(0);
        let leaps = (list.ids, list.own_steps) == (0, 0)
            && address.is_multiple_of(16)
            && count.max(count * width / 4) >= WORTH_LEAPING
            && RangeRows::<W, B>::suits(width, large.threads());
        // SAFETY: these are the kernels' parameters, and the caller vouches for the memory.
        unsafe {
            if let Some(job) = draws.shuffles() {
                let value = if B::BITS == u32::BITS { "u32" } else { "u64" };
                let function =
                    self.gpu.kernel(Variant::Standalone { job: "shuffles", value }, 0)?;
                let grid = Grid::widest(Grid::USUAL_BLOCK, 0).at_most(count * width);
                return function.launch(self.queue, grid, &[&job, &list, &address]);
            }
            if leaps {
                let Ready { function, sampling, widest, _table } =
                    kernel("range", Constants::default(), count * width)?;
                let grid = self.grid_of_large_blocks(widest.shared_bytes);
                let job = RangeRows::<W, B>::new(rows, list.range, grid.threads());
                return function.launch(self.queue, grid, &[&sampling, &job, &list, &address]);
            }
            let constants = Constants {
                width: AnyRows::<W>::known_width(width),
                middles: (count >= WORTH_MIDDLES).into(),
                ..Constants::default()
            };
            let Ready { function, sampling, mut widest, _table } =
                kernel("rows", constants, count * width)?;
            if widest.shared_bytes > 0 {
                widest = self.grid_of_large_blocks(widest.shared_bytes);
            }
            let grid =
                widest.at_most(count * AnyRows::<W>::team_size(width, count, widest.threads()));
            let job = AnyRows::new(rows, count, grid.threads());
            function.launch(self.queue, grid, &[&sampling, &job, &list, &address])
        }
    }
}

//! Launching the kernels that draw from a key's items.

use parlcg_core::internal::Word;
use parlcg_kernel::{AnyRows, Constants, IdRange, ItemList, RangeRows, Rows, with_widths};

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

    /// The items of `draws`, whose lists are on the GPU, as a kernel takes them.
    pub fn item_list(self, &Draws { ids, own_steps, .. }: &Draws) -> ItemList {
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
        }
    }

    unsafe fn draw_as<W: Word, B: Word>(self, draws: &Draws, address: u64) -> Result<()> {
        let &Draws { zero, mapping, ids, width, .. } = draws;
        let (rows, count, list) = (Rows::<W>::new(zero, width), ids.count(), self.item_list(draws));
        let kernel =
            |job, constants, values| self.with_sampler((job, "key"), mapping, constants, values);
        let large = self.grid_of_large_blocks(0);
        let leaps = (list.ids, list.own_steps) == (0, 0)
            && address.is_multiple_of(16)
            && count.max(count * width / 4) >= WORTH_LEAPING
            && width <= RangeRows::<W, B>::widest(large.threads());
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
            // The jumps compete for the cache, so staging repays itself sooner.
            let Ready { function, sampling, mut widest, _table } =
                kernel("rows", constants, 4 * count * width)?;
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

//! Filling the caller's memory.

use bytemuck::cast_slice_mut;

use super::Devices;
use super::crew::{Grain, Part};
use crate::cuda::Workspace;
use crate::error::require;
use crate::stream::Span;
use crate::{Result, Stream, Value};

/// Long enough that starting a part costs nothing, and short enough that threads end together.
const CPU_PART: usize = 2 << 20;
const GPU_PART: usize = 64 << 20;
/// A buffer of this size does not stay in any core's share of the cache.
const BEYOND_CACHE: usize = 32 << 20;

impl Devices {
    /// Fills `out` with the values from index `first` on.
    ///
    /// # Errors
    /// If the values run past the last index, or a device fails. `out` may then be partly written.
    pub fn fill<T: Value>(&self, stream: &Stream<T>, first: u128, out: &mut [T]) -> Result<()> {
        let plan = stream.plan();
        let span = plan.span_from(first, out.len() as u128)?;
        let past_cache = size_of_val(out) >= BEYOND_CACHE;
        let grain = Grain::of_bytes(size_of::<T>(), CPU_PART, GPU_PART);
        self.for_host().run(Part::writing(out.len(), out), grain, |worker, parts| {
            let mut workspace = worker.workspace(worker.part_len)?;
            for Part { items, out } in parts {
                let Span { first, count } = span.part(items);
                match &mut workspace {
                    Some(workspace) => {
                        workspace.fill(plan, Span { first, count })?;
                        workspace.read(0, out)?;
                    }
                    None if past_cache => {
                        worker.cpu.fill_past_cache(plan, first, cast_slice_mut(out))
                    }
                    None => worker.cpu.fill_bytes(plan, first, cast_slice_mut(out)),
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Writes to `out`, for each of `ids` in turn, the `width` values that belong to it: those from
    /// index id·`width` on. So an atom keeps its noise wherever it moves.
    ///
    /// ```
    /// use parlcg::{Devices, Normal, Pcg64Dxsm, Stream, prelude::*};
    ///
    /// let noise = Stream::new(Pcg64Dxsm::seed_from_u64(1), Normal::<f64>::standard());
    /// let (atoms, step) = (1000, 25);
    /// let this_step = noise.strided(step * atoms * 3, 1)?;
    /// let mut kicks = [0.0; 2 * 3];
    /// Devices::default().gather(&this_step, &[907, 4], 3, &mut kicks)?;
    /// assert_eq!(kicks[3], noise.at((step * atoms + 4) * 3));
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `out` does not hold `width` values for each id, an id's values run past the last index,
    /// or a device fails.
    pub fn gather<T: Value>(
        &self,
        stream: &Stream<T>,
        ids: &[u64],
        width: usize,
        out: &mut [T],
    ) -> Result<()> {
        /// Up to this many values, stepping beats setting up the vector lanes.
        const NARROW: usize = 256;
        check_gather_lengths(ids.len(), width, out.len())?;
        let Some(&greatest) = ids.iter().max().filter(|_| width > 0) else { return Ok(()) };
        let (plan, first) = (stream.plan(), |id: u64| u128::from(id) * width as u128);
        plan.span_from(first(greatest), width as u128)?;
        if width * size_of::<T>() > GPU_PART {
            let mut rows = ids.iter().zip(out.chunks_mut(width));
            return rows.try_for_each(|(&id, row)| self.fill(stream, first(id), row));
        }

        // Reaching an id takes about as long as making this many bytes.
        let mut grain = Grain::of_bytes(width * size_of::<T>() + 128, CPU_PART, 2 * GPU_PART);
        grain.gpu = grain.gpu.min(Workspace::<T>::MAX_IDS as u64);
        self.for_host().run(Part::writing(ids.len(), out), grain, |worker, parts| {
            let mut workspace = worker.workspace(worker.part_len * width as u64)?;
            for Part { items, out } in parts {
                let ids = &ids[items.start as usize..items.end as usize];
                if let Some(workspace) = &mut workspace {
                    workspace.gather(plan, ids, width)?;
                    workspace.read(0, out)?;
                    continue;
                }
                for (&id, row) in ids.iter().zip(out.chunks_mut(width)) {
                    if width <= NARROW {
                        stream.seeker().fill(first(id), cast_slice_mut(row));
                    } else {
                        worker.cpu.fill_bytes(plan, first(id), cast_slice_mut(row));
                    }
                }
            }
            Ok(())
        })?;
        Ok(())
    }
}

pub fn check_gather_lengths(ids: usize, width: usize, room: usize) -> Result<()> {
    let needed = ids as u128 * width as u128;
    let agree = needed == room as u128;
    require!(agree, "{ids} ids of width {width} have {needed} values, but the output holds {room}");
    Ok(())
}

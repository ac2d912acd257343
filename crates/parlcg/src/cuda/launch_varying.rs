//! Launching the kernels for values with parameters of their own.

use std::ops::Range;

use parlcg_kernel::{Constants, MOST_PARAMETERS, Vary};

use super::allocation::Allocation;
use super::driver::call;
use super::grid::Grid;
use super::launch::Launcher;
use super::ptx::Variant;
use crate::lock::lock;
use crate::varying::{Location, Plan, Refusal};
use crate::{Error, Result};

impl Launcher<'_> {
    /// Waits for the first value whose parameters are refused.
    ///
    /// # Safety
    /// The queue must be live, and the plan's arrays readable by this GPU.
    pub unsafe fn check(self, plan: &Plan) -> Result<Option<Refusal>> {
        for positions in self.gpu.properties.launches(plan.job.count, 1) {
            // SAFETY: these are some of the caller's parameters.
            if let Some(refusal) = unsafe { self.check_in_one_launch(plan, positions) }? {
                return Ok(Some(refusal));
            }
        }
        Ok(None)
    }

    unsafe fn check_in_one_launch(
        self,
        plan: &Plan,
        positions: Range<u64>,
    ) -> Result<Option<Refusal>> {
        let (start, spare) = (positions.start, lock(&self.gpu.spare_verdicts).pop());
        let verdict =
            spare.map_or_else(|| Allocation::new(&self.gpu.queue, size_of::<u64>()), Ok)?;
        let _current = self.gpu.queue.context.enter()?;
        // SAFETY: the verdict is a `u64` that nothing else uses, and the position is in the arrays.
        unsafe {
            call!(cuMemsetD8Async(verdict.address, u8::MAX, verdict.bytes, self.queue))?;
            self.launch_varying(plan, positions, true, 0, verdict.address)?;
            let position = self.read(verdict.address)?;
            lock(&self.gpu.spare_verdicts).push(verdict);
            if position == u64::MAX {
                return Ok(None);
            }
            let (position, mut elements) = (start + position, [0; MOST_PARAMETERS]);
            for (element, address) in elements.iter_mut().zip(addresses(plan, position)?) {
                if address != 0 {
                    *element = self.read(address)?;
                }
            }
            let refusal =
                (plan.check)(&plan.job, &elements.each_ref().map(std::slice::from_ref), 0..1);
            let refusal = refusal
                .ok_or_else(|| Error::parameter("the parameters changed during the call"))?;
            Ok(Some(Refusal { position, ..refusal }))
        }
    }

    /// # Safety
    /// As for [`Launcher::check`]. The words must be there too, and `out` must have room.
    pub unsafe fn apply(self, plan: &Plan, words: u64, out: u64) -> Result<()> {
        self.gpu.properties.launches(plan.job.count, 1).try_for_each(|positions| {
            let words = words + positions.start * plan.word_size() as u64;
            let out = out + positions.start * plan.profile.value_type.size() as u64;
            // SAFETY: these are some of the caller's values.
            unsafe { self.launch_varying(plan, positions, false, words, out) }
        })
    }

    unsafe fn launch_varying(
        self,
        plan: &Plan,
        Range { start, end }: Range<u64>,
        checks: bool,
        words: u64,
        out: u64,
    ) -> Result<()> {
        let (job, arrays) = (Vary { count: end - start, ..plan.job }, addresses(plan, start)?);
        let (normal, staging) = self.normal_table(plan.profile, if checks { 0 } else { job.count });
        let (path, staging, checks) = (job.signature, staging as u32, checks.into());
        let constants = Constants { path, staging, checks, ..Constants::default() };
        let grid = match normal.shared_bytes() {
            0 if plan.profile.has_two_methods => {
                let lists = Grid::USUAL_BLOCK * Vary::SORTED * size_of::<u16>() as u32;
                Grid::widest(Grid::USUAL_BLOCK, lists).at_most(job.count)
            }
            0 => Grid::sharing(0).at_most(job.count),
            staged => self.grid_of_large_blocks(staged),
        };
        let variant = Variant::Varying { constants, sampler: plan.profile };
        let function = self.gpu.kernel(variant, grid.shared_bytes)?;
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe { function.launch(self.queue, grid, &[&job, &arrays, &normal, &words, &out]) }
    }

    /// Waits for the `u64` at `address`, with the context current.
    unsafe fn read(self, address: u64) -> Result<u64> {
        let mut word = 0u64;
        // SAFETY: both sides hold a `u64`, and `word` lasts until the copy is done.
        unsafe {
            call!(cuMemcpyDtoHAsync_v2(
                (&raw mut word).cast(),
                address,
                size_of::<u64>(),
                self.queue
            ))?;
            call!(cuStreamSynchronize(self.queue))?;
        }
        Ok(word)
    }
}

/// The address of each array's element at `position`, or 0 for a parameter that has no array.
fn addresses(plan: &Plan, position: u64) -> Result<[u64; MOST_PARAMETERS]> {
    let mut addresses = [0; MOST_PARAMETERS];
    for (own, array) in addresses.iter_mut().zip(plan.arrays) {
        match array.map(|it| it.location) {
            Some(Location::Gpu { address, .. }) => {
                *own = address + position * size_of::<u64>() as u64
            }
            Some(Location::Host(_)) => {
                return Err(Error::parameter("the parameters are on the host: upload them first"));
            }
            None => {}
        }
    }
    Ok(addresses)
}

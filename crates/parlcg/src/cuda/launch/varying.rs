//! Launching the kernels for values with parameters of their own.

use std::ops::Range;

use parlcg_kernel::{Constants, ItemWords, MOST_PARAMETERS, Vary, WordSource};

use super::Check;
use super::launcher::Launcher;
use super::ptx::Variant;
use crate::Result;
use crate::cuda::driver::Grid;
use crate::items::Draws;
use crate::varying::Plan;

/// A plan whose arrays are on the GPU, each in a row, with elements that its kernel reads.
pub struct Columns<'a> {
    pub plan: Plan<'a>,
    /// It is 0 for a parameter that has no array.
    pub addresses: [u64; MOST_PARAMETERS],
}

impl Columns<'_> {
    fn at(&self, position: u64) -> [u64; MOST_PARAMETERS] {
        std::array::from_fn(|at| match self.addresses[at] {
            0 => 0,
            address if self.plan.job.arguments[at].is_f32 => address + 4 * position,
            address => address + 8 * position,
        })
    }
}

/// The words that a plan's samplers are given.
#[derive(Clone, Copy)]
pub enum Words<'a> {
    /// None, since the parameters are only checked.
    Nothing,
    /// Those at this address.
    Stored(u64),
    /// The next one of each of these items, whose lists are on the GPU.
    Items(Draws<'a>),
}

impl Launcher<'_> {
    /// Gives each of the `words` to its own sampler, and writes the value to `out`. A `check`
    /// refuses the first value whose parameters are wrong, though it may write the others.
    ///
    /// # Safety
    /// The columns and the words must be readable by this GPU, and `out` must have room. Unless it
    /// checks the columns, they must have been checked.
    pub unsafe fn vary(
        self,
        columns: &Columns,
        words: Words,
        out: u64,
        check: Check,
    ) -> Result<()> {
        for positions in self.gpu.properties.launches(columns.plan.job.count, 1) {
            let start = positions.start;
            // SAFETY: these are some of the caller's values.
            let launch =
                |index| unsafe { self.vary_some(columns, positions, words, check, [out, index]) };
            if let Some(found) = self.checked(check, launch)? {
                // SAFETY: the position is in the columns.
                let elements = unsafe { self.elements(columns, start + found) }?;
                return Err(columns.plan.refusal(columns.plan.first + start + found, elements));
            }
        }
        Ok(())
    }

    /// Waits for the elements at `position`, widened to 64 bits.
    unsafe fn elements(self, columns: &Columns, position: u64) -> Result<[u64; MOST_PARAMETERS]> {
        let (mut elements, mut narrow) = ([0; MOST_PARAMETERS], [0f32]);
        for (at, address) in columns.at(position).into_iter().enumerate().filter(|it| it.1 != 0) {
            // SAFETY: the caller vouches for the position.
            unsafe {
                if columns.plan.job.arguments[at].is_f32 {
                    self.queue.download(address, &mut narrow)?;
                    elements[at] = f64::from(narrow[0]).to_bits();
                } else {
                    self.queue.download(address, &mut elements[at..=at])?;
                }
            }
        }
        Ok(elements)
    }

    unsafe fn vary_some(
        self,
        columns: &Columns,
        Range { start, end }: Range<u64>,
        words: Words,
        check: Check,
        [out, error_index]: [u64; 2],
    ) -> Result<()> {
        let Plan { job, profile, .. } = columns.plan;
        let (job, arrays) = (Vary { count: end - start, ..job }, columns.at(start));
        let made = if let Words::Nothing = words { 0 } else { job.count };
        let (normal, staging) = self.normal_table(profile, made, 0);
        let grid = match normal.shared_bytes() {
            0 if profile.has_two_methods && made > 0 => {
                let lists = Grid::USUAL_BLOCK * Vary::SORTED * size_of::<u16>() as u32;
                Grid::widest(Grid::USUAL_BLOCK, lists).at_most(job.count)
            }
            0 => Grid::sharing(0).at_most(job.count),
            staged => self.grid_of_large_blocks(staged),
        };
        let (source, stored, items) = match words {
            Words::Nothing => (WordSource::Nothing, 0, ItemWords::default()),
            Words::Stored(address) => {
                let address = address + start * u64::from(profile.word_bits / 8);
                (WordSource::Stored, address, ItemWords::default())
            }
            Words::Items(draws) => {
                let list = self.item_list(&draws.part(start..end));
                let (source, items) = ItemWords::new(draws.zero, list, grid.threads());
                (source, 0, items)
            }
        };
        let constants = Constants {
            path: job.signature,
            staging: staging as u32,
            checks: (check != Check::Done).into(),
            words: source as u32,
            ..Constants::default()
        };
        let function =
            self.gpu.kernel(Variant::Varying { constants, sampler: profile }, grid.shared_bytes)?;
        let addresses = [stored, out + start * profile.value_type.size() as u64, error_index];
        // SAFETY: these are the kernel's parameters, and the caller vouches for the memory.
        unsafe { function.launch(self.queue, grid, &[&job, &arrays, &normal, &items, &addresses]) }
    }
}

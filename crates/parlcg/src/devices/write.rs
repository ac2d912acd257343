//! A draw into host memory: the check of its arrays, and the parts that the workers take.

use std::sync::Mutex;

use super::list::Devices;
use super::part::{Grain, Part};
use crate::backend::Backend;
use crate::error::require;
use crate::items::IdList;
use crate::lock::lock;
use crate::request::{Indices, Job, Request};
use crate::stream::values_in;
use crate::varying::Plan;
use crate::{Error, Result};

/// Long enough that starting a part costs nothing, and short enough that threads end together.
const CPU_PART: usize = 2 << 20;
const GPU_PART: usize = 64 << 20;
/// A buffer of this size does not stay in any core's share of the cache.
const BEYOND_CACHE: usize = 32 << 20;

impl Devices {
    /// Fills `out` with the values of `request`, and returns its [`Request::steps_after`].
    pub(crate) fn write(&self, request: &Request, out: &mut [u8]) -> Result<u64> {
        request.run(values_in(out, request.value_type())? as u64, |job| {
            let (ids, own_steps) = (job.indices.ids(), job.indices.own_steps());
            for (list, name) in [(ids, "ids"), (own_steps, "counts of steps")] {
                let on_host = !matches!(list, Some(IdList::Gpu { .. }));
                require!(on_host, "the {name} are on a GPU: draw into its memory, with Gpu::draw");
            }
            if job.plan.is_none() && own_steps.is_none() {
                return self.write_job(job, out);
            }
            // Copying the arrays to a GPU would take longer than the values do.
            let cpu = Self::from(self.cpu);
            job.plan.map_or(Ok(()), |plan| cpu.check(plan))?;
            cpu.write_job(job, out)
        })
    }

    /// Refuses the first value whose parameters are wrong.
    fn check(&self, plan: &Plan) -> Result<()> {
        plan.arrays.iter().flatten().try_for_each(|it| it.check_on_host("the parameters"))?;
        let weights = plan.categories.unwrap_or(1) as usize;
        let grain = Grain::of_bytes(size_of::<f64>() * weights, CPU_PART, GPU_PART);
        let earliest = Mutex::new(None::<(u64, Error)>);
        self.for_each_part(Part::counting(plan.job.count), grain, &|_, part| {
            if let Err(error) = self.cpu.check(&plan.part(part.items.start, part.len())) {
                let (mut earliest, start) = (lock(&earliest), part.items.start);
                if earliest.as_ref().is_none_or(|it| start < it.0) {
                    *earliest = Some((start, error));
                }
            }
            Ok(())
        })?;
        lock(&earliest).take().map_or(Ok(()), |it| Err(it.1))
    }

    fn write_job(&self, job: &Job, out: &mut [u8]) -> Result<()> {
        let (width, count) = (job.indices.width() as usize, job.indices.count() as usize);
        let (value_cost, past_cache) = (cost_of_a_value(job), out.len() >= BEYOND_CACHE);
        if width * value_cost > CPU_PART {
            let grain = grain(value_cost, job.value_size());
            return self.for_each_part(Part::writing(count, out), grain, &|backend, part| {
                let mut write = |span: &Job, out: &mut [u8]| backend.write(span, out, past_cache);
                job.in_spans(part.items.start, part.out, &mut write)
            });
        }
        let mut grain = grain(width * value_cost + cost_of_an_id(job), width * job.value_size());
        if job.indices.ids().is_some() {
            grain.gpu = grain.gpu.min(Backend::MAX_IDS);
        }
        self.for_each_part(Part::writing(count / width, out), grain, &|backend, part| {
            job.with_rows(part.items.clone(), |rows| backend.write(rows, part.out, past_cache))
        })
    }
}

/// A cost is the bytes of uniform values that a core makes in the same time.
fn cost_of_a_value(job: &Job) -> usize {
    match job.plan {
        Some(_) if job.profile().rejects => 128,
        None if job.profile().rejects => 64,
        Some(plan) => 32 * plan.categories.unwrap_or(1) as usize,
        None => job.value_size(),
    }
}

fn cost_of_an_id(job: &Job) -> usize {
    match job.indices {
        Indices::Span(..) => 0,
        Indices::Rows { .. } => 512,
        Indices::Items(_) => 32,
    }
}

/// For items that each have this cost, and give `size` bytes.
fn grain(cost: usize, size: usize) -> Grain {
    Grain { gpu: (GPU_PART / size) as u64, ..Grain::of_bytes(cost, CPU_PART, GPU_PART) }
}

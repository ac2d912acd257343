//! Finding the Rust that a kernel's name stands for.

use std::ffi::c_void;
use std::sync::atomic::Ordering;

use parlcg_kernel::{FILL_THREAD_BITS, THREAD_BITS, WARP};

use super::arguments::Arguments;
use super::gpu::Gpu;
use super::module::Module;
use super::{
    Status, cues, demand, formula, generate, items, misuse, numpy, pack, reduce, tally, vary,
};
use crate::Event;

/// A kernel with its arguments, ready to run.
pub type Job = Box<dyn FnOnce() -> Status + Send>;

pub struct Launch<'a> {
    pub gpu: &'static Gpu,
    pub module: &'a Module,
    pub threads: u32,
    pub block_threads: u32,
    pub shared_bytes: u32,
    pub arguments: Arguments<'a>,
}

impl Launch<'_> {
    /// Checks a table of jumps on the device, so that the host's can take its place.
    pub fn take_table(&mut self, jumps: &[[u128; 256]]) -> Status {
        let address = self.arguments.take()?;
        self.check_table(address, jumps)
    }

    pub fn check_table(&self, address: u64, jumps: &[[u128; 256]]) -> Status {
        let table = self.gpu.region(address, 0)?;
        let is_there =
            |bytes: &mut [u8]| bytes.starts_with(bytemuck::cast_slice(jumps.as_flattened()));
        demand!(table.with(is_there), "the jumps are not on the GPU");
        Ok(())
    }
}

impl Gpu {
    /// # Safety
    /// `arguments` must be those of the kernel.
    pub unsafe fn launch(
        &'static self,
        function: u64,
        [blocks, block_threads, shared_bytes]: [u32; 3],
        stream: u64,
        arguments: *const *const c_void,
    ) -> Status {
        let (module, threads) = (self.modules.get(function)?, blocks.saturating_mul(block_threads));
        let is_fill = ["fill", "skip", "defer"].iter().any(|it| module.kernel.starts_with(it));
        let bits = if is_fill { FILL_THREAD_BITS } else { THREAD_BITS };
        let fits = block_threads <= 1024 && (1..=1 << bits).contains(&threads);
        demand!(fits && block_threads % WARP == 0, "{blocks} blocks of {block_threads} threads");
        let limit = module.shared_limit.load(Ordering::Relaxed);
        demand!(shared_bytes <= limit, "{shared_bytes} bytes of shared memory exceed {limit}");

        // SAFETY: by the contract.
        let arguments = unsafe { Arguments::new(arguments, &module.parameter_sizes) };
        let mut launch =
            Launch { gpu: self, module: &module, threads, block_threads, shared_bytes, arguments };
        let job = match module.kernel.split('_').collect::<Vec<_>>()[..] {
            [job, family, word, bits] => {
                Some(generate::job([job, family, word, bits], &mut launch))
            }
            ["pack", "array"] => Some(pack::job(&mut launch)),
            ["choose", "rows"] => Some(pack::choices(&mut launch)),
            ["write", "table"] => Some(pack::table(&mut launch)),
            ["sum", "tiles"] => Some(pack::running_sums(&mut launch)),
            ["function", "f32"] => Some(formula::function::<f32>(&mut launch)),
            ["function", "f64"] => Some(formula::function::<f64>(&mut launch)),
            ["directions", "f32"] => Some(formula::directions::<f32>(&mut launch)),
            ["directions", "f64"] => Some(formula::directions::<f64>(&mut launch)),
            [job, "tally"] => Some(tally::job(job, &mut launch)),
            ["vary", sampler] => Some(vary::job(sampler, &mut launch)),
            ["shuffles", "u32"] => Some(items::shuffles::<u32>(&mut launch)),
            ["shuffles", "u64"] => Some(items::shuffles::<u64>(&mut launch)),
            [job, "numpy", subject] => numpy::job(job, subject, &mut launch),
            [job, value] => reduce::job(job, value, &mut launch),
            _ => None,
        };
        let job = job.ok_or_else(|| misuse!("the stand-in has no kernel {}", module.kernel))??;
        demand!(launch.arguments.are_all_taken(), "{} has more parameters", module.kernel);

        Event::launched(self.ordinal).record();
        self.kernels_queued.fetch_add(1, Ordering::Relaxed);
        self.enqueue(stream, move || {
            let _in_use = module;
            cues::before_kernel(self).and_then(|()| job())
        })
    }
}

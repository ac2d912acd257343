//! Modules, and finding the Rust that a kernel's name stands for.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use parlcg_kernel::{THREAD_BITS, WARP};

use super::arguments::{self, Arguments};
use super::gpu::Gpu;
use super::{Code, Status, cues, demand, generate, misuse, reduce};
use crate::Event;

/// A kernel with its arguments, ready to run.
pub type Job = Box<dyn FnOnce() -> Status + Send>;

/// A module has one kernel here, so its handle is also that function's.
pub struct Module {
    pub kernel: String,
    pub shared_limit: AtomicU32,
    /// The code path of the first launch. The real module is compiled for one path alone.
    pub choices: OnceLock<Vec<u32>>,
    parameter_sizes: Vec<usize>,
}

impl Module {
    pub fn parse(ptx: &str) -> Status<Self> {
        let (_, entry) = ptx.split_once(".entry ").ok_or(Code::InvalidValue)?;
        let (kernel, rest) = entry.split_once('(').ok_or(Code::InvalidValue)?;
        let (parameters, _) = rest.split_once(')').ok_or(Code::InvalidValue)?;
        Ok(Self {
            kernel: kernel.into(),
            shared_limit: AtomicU32::new(48 << 10),
            choices: OnceLock::new(),
            parameter_sizes: arguments::sizes(parameters),
        })
    }
}

pub struct Launch<'a> {
    pub gpu: &'static Gpu,
    pub module: &'a Module,
    pub threads: u32,
    pub shared_bytes: u32,
    pub arguments: Arguments<'a>,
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
        let fits = block_threads <= 1024 && (1..=1 << THREAD_BITS).contains(&threads);
        demand!(fits && block_threads % WARP == 0, "{blocks} blocks of {block_threads} threads");
        let limit = module.shared_limit.load(Ordering::Relaxed);
        demand!(shared_bytes <= limit, "{shared_bytes} bytes of shared memory exceed {limit}");

        // SAFETY: by the contract.
        let arguments = unsafe { Arguments::new(arguments, &module.parameter_sizes) };
        let mut launch = Launch { gpu: self, module: &module, threads, shared_bytes, arguments };
        let job = match module.kernel.split('_').collect::<Vec<_>>()[..] {
            [job, family, shape] => generate::job(job, family, shape, &mut launch),
            [job, value] => reduce::job(job, value, &mut launch),
            _ => None,
        };
        let job = job.ok_or_else(|| misuse!("the stand-in has no kernel {}", module.kernel))??;
        demand!(launch.arguments.are_all_taken(), "{} has more parameters", module.kernel);

        Event::launched(self.ordinal).record();
        self.enqueue(stream, move || {
            let _in_use = module;
            cues::before_kernel(self).and_then(|()| job())
        })
    }
}

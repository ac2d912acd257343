//! Loading and launching kernels, ours and users'.

use std::ffi::{CString, c_void};

use cudarc::driver::sys::{CUfunction, CUfunction_attribute, CUmodule, CUstream};
use parlcg_kernel::THREAD_BITS;

use super::context::Context;
use super::driver::{call, query};
use super::{DeviceBuffer, Gpu};
use crate::{Error, Result};

/// A kernel of your own, from [`Gpu::load_kernel`].
#[derive(Debug)]
pub struct Kernel {
    gpu: Gpu,
    function: Function,
}

/// What a [`Kernel`] takes: plain data, which is copied, or a [`DeviceBuffer`], which arrives as a
/// pointer to its values.
pub trait KernelArgument: sealed::Bytes {}

mod sealed {
    pub trait Bytes {
        fn bytes(&self) -> *const std::ffi::c_void;
    }
}

// Not `Copy`, which a generator withholds so that nobody duplicates it by accident.
// `'static` keeps out a reference, which would pass a host address.
impl<T: Clone + 'static> KernelArgument for T {}
impl<T: Clone + 'static> sealed::Bytes for T {
    fn bytes(&self) -> *const c_void {
        std::ptr::from_ref(self).cast()
    }
}

impl<T> KernelArgument for DeviceBuffer<T> {}
impl<T> sealed::Bytes for DeviceBuffer<T> {
    fn bytes(&self) -> *const c_void {
        self.address.bytes()
    }
}

impl Gpu {
    /// Compiles `ptx` for this GPU, and finds the kernel `name` in it.
    ///
    /// # Errors
    /// If the driver refuses the PTX, or it has no such kernel.
    pub fn load_kernel(&self, ptx: &str, name: &str) -> Result<Kernel> {
        Ok(Kernel { gpu: self.clone(), function: Function::load(self.queue.context, ptx, name)? })
    }
}

impl Kernel {
    /// Queues a launch of `blocks` blocks of `threads` threads, after the GPU's earlier work.
    ///
    /// # Safety
    /// `arguments` must match the kernel's parameters in number and layout, and point to no host
    /// memory. The kernel must stay within its buffers and leave valid values in them, and they
    /// must come from the same [`Gpu`] as the kernel.
    ///
    /// # Errors
    /// If the driver refuses the launch. A fault while it runs is reported by the next wait.
    pub unsafe fn launch(
        &self,
        blocks: u32,
        threads: u32,
        arguments: &[&dyn KernelArgument],
    ) -> Result<()> {
        let grid = Grid { blocks, block_threads: threads, shared_bytes: 0 };
        // SAFETY: by the contract.
        unsafe { self.function.launch(self.gpu.queue.handle, grid, arguments) }
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // Its code must outlive its launches. A failure has no caller to go to.
        let _ = self.gpu.synchronize();
    }
}

/// The shape of a launch.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub blocks: u32,
    pub block_threads: u32,
    pub shared_bytes: u32,
}

impl Grid {
    pub const USUAL_BLOCK: u32 = 256;
    pub const LARGEST_BLOCK: u32 = 1024;

    /// The most blocks that our kernels can number.
    pub fn widest(block_threads: u32, shared_bytes: u32) -> Self {
        Self { blocks: (1 << THREAD_BITS) / block_threads, block_threads, shared_bytes }
    }

    /// With the same number of blocks for each multiprocessor, if there are enough.
    pub fn evenly_over(self, multiprocessors: u32) -> Self {
        Self { blocks: self.blocks - self.blocks % multiprocessors.min(self.blocks), ..self }
    }

    pub fn threads(&self) -> u32 {
        self.blocks * self.block_threads
    }

    /// With no more blocks than `threads` threads need.
    pub fn at_most(self, threads: u64) -> Self {
        let blocks = threads.div_ceil(self.block_threads.into()).clamp(1, self.blocks.into());
        Self { blocks: blocks as u32, ..self }
    }
}

/// A compiled kernel.
#[derive(Debug)]
pub struct Function {
    module: Module,
    handle: CUfunction,
}

#[derive(Debug)]
struct Module {
    context: Context,
    handle: CUmodule,
}

// SAFETY: the driver lets any thread use a module and its functions, several at once.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

impl Function {
    pub fn load(context: Context, ptx: &str, name: &str) -> Result<Self> {
        let c_string = |text: &str| CString::new(text).map_err(Error::parameter);
        let (ptx, c_name) = (c_string(ptx)?, c_string(name)?);
        let _current = context.enter()?;
        // SAFETY: a context is current, and both texts end in a zero.
        unsafe {
            let handle = query!(cuModuleLoadData(ptx.as_ptr().cast()))?;
            let module = Module { context, handle };
            let handle = query!(cuModuleGetFunction(handle, c_name.as_ptr()))
                .map_err(|error| error.about(format_args!("the kernel {name}")))?;
            Ok(Self { module, handle })
        }
    }

    /// Lets launches have `shared_bytes`.
    pub fn reserve(&self, shared_bytes: u32) -> Result<()> {
        let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        let _current = self.module.context.enter()?;
        // SAFETY: the function is live, and its context is current.
        unsafe { call!(cuFuncSetAttribute(self.handle, limit, shared_bytes as i32)) }
    }

    /// # Safety
    /// `queue` must be a stream of this function's context, and the arguments must suit the kernel.
    pub unsafe fn launch(
        &self,
        queue: CUstream,
        Grid { blocks, block_threads, shared_bytes }: Grid,
        arguments: &[&dyn KernelArgument],
    ) -> Result<()> {
        let mut pointers: Vec<_> =
            arguments.iter().map(|&it| sealed::Bytes::bytes(it).cast_mut()).collect();
        let _current = self.module.context.enter()?;
        // SAFETY: by the contract. The driver only reads the arguments, before it returns.
        unsafe {
            call!(cuLaunchKernel(
                self.handle,
                blocks,
                1,
                1,
                block_threads,
                1,
                1,
                shared_bytes,
                queue,
                pointers.as_mut_ptr(),
                std::ptr::null_mut(),
            ))
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is ours, and its function has gone.
        let _ = self.context.with(|| unsafe { call!(cuModuleUnload(self.handle)) });
    }
}

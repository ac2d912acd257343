//! The CUDA back end. It needs only the NVIDIA driver, which is looked for when a GPU is wanted.
//!
//! `driver` wraps that, and `launch` has a file for each job's kernels. The rest is what a `Gpu` does
//! with them.

mod buffer;
mod caller;
#[cfg(feature = "cust")]
mod cust;
mod driver;
mod exact_sum;
mod fill;
mod formula;
mod gpu;
mod items;
mod kernel;
mod launch;
mod numpy;
mod operator;
mod slot;
mod sums;
mod tally;
mod weights;
mod work;
mod workspace;
mod write;

pub use buffer::DeviceBuffer;
pub(crate) use driver::Current;
pub use driver::KernelArgument;
pub use gpu::{Gpu, posing_as_turing};
pub use kernel::Kernel;
pub use operator::Operator;
pub(crate) use slot::Slot;
pub use tally::GpuTally;
pub use work::{Allocate, GpuWork};
pub(crate) use workspace::Workspace;
pub use write::GpuMemory;

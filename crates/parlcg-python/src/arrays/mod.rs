//! The memory of Python's arrays. This is the only code that follows their addresses.

mod dlpack;
mod element;
mod gpu;
mod host;
mod operand;

pub use dlpack::{Exchange, GpuBuffer, read_dlpack};
pub use element::{dtype_of, value_type_named};
pub use gpu::GpuArray;
pub use host::HostArray;
pub use operand::{Operand, Ordered};

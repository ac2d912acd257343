//! What a device can do. This is the only code that chooses between `cpu` and `cuda`, which do it.

mod buffer;
mod device;
mod numpy;
mod operations;
mod store;

pub use buffer::Buffer;
pub use device::Device;
pub use operations::Backend;
pub use store::{Place, Store};

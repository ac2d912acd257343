//! The values of `numpy.random.Generator`, in parallel.

mod call;
mod method;
mod rng;

pub use call::NumpyCall;
pub use method::NumpyMethod;
pub use rng::NumpyRng;

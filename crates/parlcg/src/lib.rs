//! Random values that are the same on any number of GPUs or CPU cores, and in every release.
//!
//! In a simulation, a [`Key`] gives each purpose, time step and particle its own generator:
//!
//! ```
//! use parlcg::{Key, Normal, prelude::*};
//!
//! let thermostat = Key::new(42).child("thermostat");
//! let (step, atom) = (25, 7);
//! let kick: f64 = thermostat.child(step).item(atom).draw(&Normal::standard());
//! ```
//!
//! For one long sequence, or another program's generator, a [`Stream`] numbers the values of a
//! generator and a distribution, so that [`Devices`] can share out any range of them.
//!
//! ```
//! use parlcg::{Devices, Normal, Pcg64Dxsm, Stream, prelude::*};
//!
//! let normals = Stream::new(Pcg64Dxsm::seed_from_u64(42), Normal::<f32>::standard());
//! let mut values = vec![0.0; 1_000_000];
//! "2".parse::<Devices>()?.fill(&normals, 0, &mut values)?;
//! assert_eq!(values[765_432], normals.at(765_432));
//! # Ok::<(), parlcg::Error>(())
//! ```
//!
//! Generators move in **steps** of their recurrence. Streams are indexed in **values**.
//!
//! | To | Use |
//! |---|---|
//! | give each particle its own draws | [`Key`], [`Cpu::simulate_items`], [`Items`] |
//! | follow another program's substreams | [`Substreams`], [`Cpu::simulate`] |
//! | get NumPy's own normals and integers | [`NumpyRng`], [`Devices::fill_numpy`], [`Gpu::fill_numpy`] |
//! | fill host memory | [`Stream::fill`], [`Devices::fill`] |
//! | fill GPU memory | [`Gpu::fill`], [`Gpu::fill_raw`] |
//! | consume more values than fit in memory | [`Devices::for_each_chunk`], [`Devices::fold`] |
//! | add up results in any order | [`Sum`], [`Tally`], [`Devices::sums`], [`Devices::stats`] |
//! | get the same `exp`, `log` or `sin` everywhere | [`math`], [`Draw::direction`] |
//! | run a kernel of your own | [`Devices::split`], [`Gpu::load_kernel`] |
//! | give each value its own parameters | [`Varying`] |
//! | choose by weights, or shuffle | [`Weights`], [`Permutation`], [`Devices::permute`] |
//! | choose the type and distribution at run time | [`AnyStream`] |
//! | show that machines agree | [`Devices::checksum`], [`Verifier`] |

#[cfg(target_endian = "big")]
compile_error!("parlcg needs a little-endian host; parlcg-core does not");

mod array;
mod backend;
#[cfg(feature = "check")]
pub mod check;
mod cpu;
#[allow(unsafe_code)]
mod cuda;
mod devices;
mod draw;
mod error;
mod formula;
#[doc(hidden)]
pub mod internal;
mod items;
mod lock;
mod memory;
mod numpy;
mod request;
mod stream;
mod tally;
mod varying;

pub use backend::{Device, Place};
pub use cpu::{Cpu, Simd};
pub use cuda::{DeviceBuffer, Gpu, GpuTally, Kernel, KernelArgument};
pub use devices::{Bin, Chunk, Devices, Difference, Outcome, Stats, Verifier, Worker};
pub use error::{Error, ErrorKind, Result};
pub use items::Ids;
pub use numpy::{NumpyMethod, NumpyRng};
pub use parlcg_core::internal::distributions::*;
pub use parlcg_core::{
    Algorithm, AnyGenerator, Checksum, Distribution, Draw, Float, Generator, Integer, IntegerSum,
    Java, Key, KeyPath, Lcg, Mcnp, Mcnp48, Merge, Minstd, Minstd0, Mrg32k3a, Msvc, Musl, Npb,
    OpenMc, ParameterError, Pcg32, Pcg64, Pcg64Dxsm, Rand48, Seed, SharedTally, State, Substream,
    SubstreamTable, Substreams, Sum, SumError, TallyError, Value, ValueType, math, prelude,
    rand_core,
};
pub use request::Items;
pub use stream::{AnyDistribution, AnyStream, Parameter, Stream, Weights};
pub use tally::Tally;
pub use varying::{PerValue, Varying};

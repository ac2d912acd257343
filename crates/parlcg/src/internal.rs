//! What the command, the C library, the Python package and the tests need beyond the public
//! interface. It may change in any release.

pub use parlcg_kernel::{Axis, Element};

pub use crate::array::{Array, broadcast, in_memory_order};
#[cfg(feature = "check")]
use crate::check::Usage;
#[cfg(feature = "check")]
pub use crate::check::limits::Limits;
pub use crate::cpu::float_mode::{rounds_to_nearest, with_default_float_mode};
pub use crate::cpu::{numpy_sample, numpy_shuffle, sample, with_interrupt};
pub use crate::cuda::{Allocate, GpuMemory, GpuWork, Operator, posing_as_turing};
pub use crate::devices::{AnyVerifier, exact_sum_on_host, for_rank, for_sums, numpy_choice};
pub use crate::draw::{Destination, draw};
pub use crate::formula::{Formula, compute, draw_directions};
use crate::items::negative_id;
pub use crate::request::{Request, Source, advance};
pub use crate::stream::{
    Drawer, Mapping, WeightTable, find_signature, mapping, mapping_of, stream_of,
};
pub use crate::varying::{Plan, Refusal, raised};
pub use crate::with_value_type;
use crate::{AnyStream, Checksum, Cpu, NumpyRng, Result, Sum, Value, ValueType};
pub use parlcg_kernel::Half;

/// Tallies in memory that is not a [`Tally`](crate::Tally)'s own.
pub mod tally {
    pub use crate::tally::{
        OutOfRange, Terms, memory_len, merge, read_header, read_words, words_len, write_values,
        write_words,
    };
}

/// [`Cpu::exact_sum`], on the calling thread.
pub fn serial_exact_sum<T: Value>(values: &[T]) -> Sum {
    Cpu::single().serial_exact_sum(values)
}

/// Refuses the first of `ids` that is negative.
pub fn check_signed_ids(ids: &[i64]) -> Result<()> {
    let all_bits = Cpu::single().vectors.run(
        #[inline(always)]
        || ids.iter().fold(0, |all, it| all | it),
    );
    let negative = if all_bits < 0 { ids.iter().find(|&&it| it < 0) } else { None };
    negative.map_or(Ok(()), |&it| Err(negative_id(it)))
}

/// [`Cpu::checksum`], for a type that is chosen at run time.
pub fn checksum_of_bytes(first: u128, stride: u128, of: ValueType, bytes: &[u8]) -> Checksum {
    Cpu::single().checksum_of_bytes(first, stride, of, bytes)
}

/// The stream whose values are what its generator draws one at a time. It differs from `stream` only
/// if that makes two 32-bit values of a step.
pub fn as_draws(stream: AnyStream) -> AnyStream {
    stream.into_draws()
}

/// The usage of a run that picks its values from among `span`, which may be more than a count holds.
#[cfg(feature = "check")]
pub fn with_span(usage: Usage, span: u128) -> Usage {
    usage.with_span(Some(span))
}

/// The CPU among `devices`.
pub fn cpu_of(devices: &crate::Devices) -> Cpu {
    devices.cpu
}

/// `rng`, cut up so finely that tests meet what is otherwise rare.
pub fn with_tiny_tiles(rng: NumpyRng) -> NumpyRng {
    rng.with_tiny_tiles()
}

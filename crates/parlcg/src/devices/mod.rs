//! The splitter: the only code that knows that there is more than one device.
//!
//! Every job is cut into parts. `auto` chooses the devices, `schedule` gives each a worker on one of
//! the `helpers`, `crew` deals them the parts, and `failover` replaces those that fail. The other
//! modules are jobs, which say what a back end does with one part.

mod auto;
mod buffers;
mod chunk;
mod crew;
mod exact_sum;
mod failover;
mod fill;
mod fold;
mod formula;
mod helpers;
mod items;
mod list;
mod numpy;
mod numpy_choice;
mod outcome;
mod parse;
mod part;
mod pipeline;
mod schedule;
mod split;
mod stats;
mod sums;
mod survey;
mod verify;
mod warner;
mod write;

pub use auto::{for_rank, for_sums};
pub use chunk::Chunk;
pub use exact_sum::exact_sum_on_host;
pub use list::Devices;
pub use numpy_choice::numpy_choice;
pub use outcome::{Difference, Outcome};
pub use schedule::Worker;
pub use stats::{Bin, Stats};
pub use survey::AnyVerifier;
pub use verify::Verifier;

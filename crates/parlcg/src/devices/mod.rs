//! The splitter: the only code that knows that there is more than one device.
//!
//! Every job is cut into parts. Each device has a thread, or for the CPU several, which takes parts
//! from one queue, so a fast device takes more of them. `crew` has that loop, `auto` chooses the
//! devices, and `failover` replaces those that fail. The other modules are jobs, which say what a back end does with one part.

mod auto;
mod backlog;
mod chunk;
mod crew;
mod exact_sum;
mod failover;
mod fill;
mod fold;
mod helpers;
mod items;
mod list;
mod numpy;
mod parse;
mod part;
mod pipeline;
mod pool;
mod split;
mod stats;
mod sums;
mod team;
mod varying;
mod verify;

pub use chunk::Chunk;
pub use crew::Worker;
pub use list::Devices;
pub use stats::{Bin, Stats};
pub use verify::{Difference, Outcome, Verifier};

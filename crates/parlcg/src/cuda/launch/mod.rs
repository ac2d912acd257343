//! Launching parlcg's own kernels, with a file for each job.

mod counts;
mod error_index;
mod fill;
mod formula;
mod gather;
mod items;
mod launcher;
mod numpy;
mod pack;
mod ptx;
mod reduce;
mod resident;
mod running_sums;
mod sums;
mod tables;
mod tally;
mod varying;
mod weights;
mod write;

pub use error_index::Check;
pub use launcher::Launcher;
pub use resident::{Resident, SLOT_BYTES};
pub use sums::Totals;
pub use tally::TallyMemory;
pub use varying::{Columns, Words};

//! One process's part of a job.

use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bstr::{ByteSlice, ByteVec};

use crate::args::number::{self, Parsed};
use crate::failure::{Failure, Result, refuse};

const MOST_SHARDS: u64 = 10_000_000;
const PLACEHOLDER: &str = "{shard}";

/// The variables that hold a rank and the number of ranks: Open MPI's, MPICH's and Slurm's. Slurm
/// comes last, because `mpirun` within a Slurm job passes its variables on.
const WORLD: [[&str; 2]; 4] = [
    ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"],
    ["PMI_RANK", "PMI_SIZE"],
    ["SLURM_PROCID", "SLURM_STEP_NUM_TASKS"],
    ["SLURM_PROCID", "SLURM_NTASKS"],
];
/// The same within a node.
const NODE: [[&str; 2]; 3] = [
    ["OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"],
    ["MPI_LOCALRANKID", "MPI_LOCALNRANKS"],
    ["SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"],
];

/// Part `index` of `of` nearly equal contiguous parts.
#[derive(Clone, Copy, PartialEq)]
pub struct Shard {
    pub index: u64,
    pub of: u64,
}

/// A rank's place on its node.
#[derive(Clone, Copy)]
pub struct Seat {
    pub rank: usize,
    pub ranks: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ShardChoice {
    Given(Shard),
    Auto,
}

impl FromStr for ShardChoice {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        if text.trim().eq_ignore_ascii_case("auto") {
            return Ok(Self::Auto);
        }
        let (index, of) = text.split_once('/').ok_or("write I/N, such as 0/4, or auto")?;
        Shard::parse(index, of).map(Self::Given)
    }
}

impl ShardChoice {
    /// The shard and, under a launcher, its seat.
    pub fn settle(self) -> Result<(Shard, Option<Seat>)> {
        if let Self::Given(shard) = self {
            return Ok((shard, None));
        }
        let found = |&[rank, size]: &[&'static str; 2]| {
            Some((rank, size, variable(rank)?, variable(size)?))
        };
        let world = WORLD.iter().find_map(found).filter(|it| counts_started_ranks(it.1));
        let Some((rank_name, size_name, rank, size)) = world else {
            refuse!("--shard auto found no rank: start lcg-gen with mpirun or srun, or pass I/N")
        };
        let shard = Shard::parse(&rank, &size).map_err(|cause| {
            Failure::Input(format!("{rank_name}={rank} and {size_name}={size}: {cause}"))
        })?;
        let seat = NODE.iter().find_map(|&[rank, ranks]| {
            Some(Seat { rank: leading(rank)?, ranks: leading(ranks).filter(|&it| it > 0) })
        });
        Ok((shard, Some(seat.unwrap_or(Seat { rank: shard.index as usize, ranks: None }))))
    }
}

/// Slurm makes a batch script, or the shell of `salloc`, rank 0 of tasks that nothing has started.
/// Such a process has no step, or one with a reserved number, which may be printed as negative.
fn counts_started_ranks(size_name: &str) -> bool {
    /// `SLURM_MAX_NORMAL_STEP_ID` in `slurm.h`.
    const LAST_STEP_OF_SRUN: u32 = 0xffff_fff0;
    match variable("SLURM_STEP_ID").or_else(|| variable("SLURM_STEPID")) {
        _ if !size_name.starts_with("SLURM_") => true,
        Some(step) => step.parse().is_ok_and(|step: u32| step <= LAST_STEP_OF_SRUN),
        None => size_name != "SLURM_NTASKS" || variable("SLURM_JOB_ID").is_none(),
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok()
}

/// The number that a variable starts with: Slurm writes 4 tasks on each of 2 nodes as `4(x2)`.
fn leading(name: &str) -> Option<usize> {
    variable(name)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

impl Shard {
    fn parse(index: &str, of: &str) -> Parsed<Self> {
        Self::new(number::whole(index)?, number::whole(of)?)
    }

    pub fn new(index: u64, of: u64) -> Parsed<Self> {
        if !(1..=MOST_SHARDS).contains(&of) {
            return Err(format!("the number of shards must be from 1 to {MOST_SHARDS}"));
        }
        if index >= of {
            return Err(format!("shards count from 0, so the last of {of} is {}", of - 1));
        }
        Ok(Self { index, of })
    }

    /// This shard's share of `count` outputs.
    pub fn outputs(self, count: u64) -> Range<u64> {
        let edge =
            |index: u64| (u128::from(count) * u128::from(index) / u128::from(self.of)) as u64;
        edge(self.index)..edge(self.index + 1)
    }

    /// `path` with this shard's number, padded so that the names sort in order.
    pub fn name(self, path: &Path) -> PathBuf {
        let number = format!("{:01$}", self.index, (self.of - 1).to_string().len());
        Vec::from_path_lossy(path).replace(PLACEHOLDER, number).into_path_buf_lossy()
    }
}

pub fn has_placeholder(path: &Path) -> bool {
    path.to_string_lossy().contains(PLACEHOLDER)
}

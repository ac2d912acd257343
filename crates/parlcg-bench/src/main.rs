//! The benchmark behind `docs/performance.md`. Run it with `cargo xtask bench`.

mod chart;
mod cpu;
mod distributions;
#[allow(unsafe_code)]
mod gpu;
mod keys;
#[allow(unsafe_code)]
mod mkl;
mod report;
mod timing;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use report::Report;

/// Measures parlcg against its peers. The GPU parts need the CUDA toolkit, for cuRAND and nvcc.
#[derive(Parser)]
struct Arguments {
    /// What to measure [default: all that this machine can]
    parts: Vec<Part>,
    /// Rewrite those parts of the manual, and the chart, in this folder
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
    /// In `fill`, measure only these rows
    #[arg(long, value_delimiter = ',', conflicts_with = "write")]
    rows: Vec<String>,
    /// Start a GPU, fill once, and print the two times
    #[arg(long, hide = true)]
    first_run: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    // This is first because a kernel of cuRAND's can fault on 8 GiB after other parts have run.
    /// Into GPU memory, against cuRAND
    Fill,
    /// Keys in a kernel against Philox, and items in bulk
    Keys,
    /// Short calls, launch included
    Calls,
    /// Fused sums
    Sums,
    /// Through the splitter, and start-up
    Splitter,
    /// The CPU, against rand, and against oneMKL if libmkl_rt.so is on the library path
    Cpu,
    /// Each distribution on one core, and on a GPU against cuRAND
    Distributions,
}

fn main() -> Result<()> {
    let Arguments { mut parts, write, rows, first_run } = Arguments::parse();
    if first_run {
        return gpu::start::first_run();
    }
    if parts.is_empty() {
        let has_gpu = parlcg::Gpu::count()? > 0;
        let can_run = |part: &&Part| has_gpu || matches!(part, Part::Cpu | Part::Distributions);
        parts.extend(Part::value_variants().iter().filter(can_run));
    }
    let report = Report::new(write);
    for &part in &parts {
        match part {
            Part::Fill => gpu::fill::run(&report, &rows)?,
            Part::Calls => gpu::calls::run(&report)?,
            Part::Sums => gpu::sums::run(&report)?,
            Part::Keys => gpu::keys::run(&report)?,
            Part::Splitter => gpu::splitter::run(&report)?,
            Part::Cpu => cpu::run(&report).and_then(|()| keys::run(&report))?,
            Part::Distributions => distributions::run(&report)?,
        }
    }
    if parts.contains(&Part::Keys) && parts.contains(&Part::Fill) {
        report.write_chart(parlcg::Gpu::open(0)?.name())?;
    }
    Ok(())
}

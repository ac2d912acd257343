//! The first run of a process, with nothing in the driver's cache.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cudarc::driver::result;
use parlcg::prelude::*;
use parlcg::{Gpu, Normal, Pcg64Dxsm, Stream};

use crate::report::{Report, Table};
use crate::timing::median;

pub fn run(report: &Report) -> Result<()> {
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..3 {
        let mut child = Command::new(std::env::current_exe()?);
        let output = child.arg("--first-run").env("CUDA_CACHE_DISABLE", "1").output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8(output.stdout)?;
        let (context, rest) = text.trim().split_once(' ').context("two times")?;
        samples[0].push(context.parse()?);
        samples[1].push(rest.parse()?);
    }
    let [context, rest] = samples.map(|mut samples| median(&mut samples));
    let mut table = Table::new(&["Step", "Seconds"]);
    table.row("The driver creates a context", [format!("{context:.2}")]);
    table.row("parlcg compiles its kernel and fills", [format!("{rest:.2}")]);
    report.table("start", "A new process with the driver's cache off; 2^24 normal f64.", &table)
}

/// What the child process does.
pub fn first_run() -> Result<()> {
    let started = Instant::now();
    select_first_gpu()?;
    let context = started.elapsed();
    let stream = Stream::new(Pcg64Dxsm::seed_from_u64(1), Normal::<f64>::standard());
    let gpu = Gpu::open(0)?;
    let mut values = gpu.alloc(1 << 24)?;
    gpu.fill(&stream, 0, &mut values)?;
    gpu.synchronize()?;
    println!("{} {}", context.as_secs_f64(), (started.elapsed() - context).as_secs_f64());
    ensure!(values.to_vec()?[12_345] == stream.at(12_345), "a timed value is wrong");
    Ok(())
}

/// Makes its primary context current, for the peers.
pub fn select_first_gpu() -> Result<()> {
    result::init()?;
    // SAFETY: the device comes from the driver, and its context is never released.
    unsafe { result::ctx::set_current(result::primary_ctx::retain(result::device::get(0)?)?) }?;
    Ok(())
}

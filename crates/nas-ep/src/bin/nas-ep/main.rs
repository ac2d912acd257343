//! `nas-ep [CLASS] [DEVICES]`: runs a class of the NAS EP benchmark, and checks its result.

mod classes;
#[allow(unsafe_code)]
mod cuda;

use std::process::ExitCode;
use std::time::Instant;

use classes::Class;
use cuda::OnGpu;
use nas_ep::Tally;
use parlcg::{Devices, Error, Merge, Result, Worker};

/// Where a worker keeps its totals.
enum Totals {
    Cpu(Box<Tally>),
    Gpu(OnGpu),
}

fn run(class: &Class, devices: &Devices) -> Result<Tally> {
    let start = |worker: &Worker| match worker.gpu() {
        Some(gpu) => OnGpu::new(gpu).map(Totals::Gpu),
        None => Ok(Totals::Cpu(Box::default())),
    };
    let workers = devices.split(0..1 << class.log2_pairs, start, |totals, pairs| match totals {
        Totals::Gpu(gpu) => gpu.add_pairs(pairs),
        Totals::Cpu(tally) => {
            tally.add_pairs(pairs, f64::sqrt);
            Ok(())
        }
    })?;
    let mut total = Tally::default();
    for totals in workers {
        match totals {
            Totals::Gpu(gpu) => gpu.tallies()?.iter().for_each(|tally| total.merge(tally)),
            Totals::Cpu(tally) => total.merge(&tally),
        }
    }
    Ok(total)
}

/// The two sums and the number of accepted pairs.
fn result(tally: &Tally) -> Result<([f64; 2], u64)> {
    Ok(([tally.sums[0].value()?, tally.sums[1].value()?], tally.counts.iter().sum()))
}

fn report() -> Result<bool> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().unwrap_or("S".into());
    let unknown = || Error::other(format!("there is no class {name}: use S, W, or A to E"));
    let class = Class::named(&name).ok_or_else(unknown)?;
    let devices: Devices = arguments.next().as_deref().unwrap_or("auto").parse()?;
    devices.note().inspect(|note| eprintln!("{note}"));

    let started = Instant::now();
    let (sums @ [x, y], accepted) = result(&run(class, &devices)?)?;
    let passed = class.accepts(sums, accepted);
    let verdict = if passed { "passed" } else { "FAILED" };
    let seconds = started.elapsed().as_secs_f64();
    println!("class {name} on {devices}: {x:e} {y:e}, {accepted} pairs, {seconds:.2} s, {verdict}");
    Ok(passed)
}

fn main() -> ExitCode {
    let passed = report().inspect_err(|error| eprintln!("nas-ep: {error}"));
    if passed.unwrap_or(false) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class_s_passes_with_the_same_bits_on(layouts: &[&str]) -> Result<()> {
        let class = Class::named("S").unwrap();
        let on_cpu = run(class, &"cpu".parse()?)?;
        let (sums, accepted) = result(&on_cpu)?;
        assert!(class.accepts(sums, accepted), "{sums:?}, {accepted}");
        // From a run of NPB-CPP.
        assert_eq!(on_cpu.counts, [6_140_517, 5_865_300, 1_100_361, 68_546, 1648, 17, 0, 0, 0, 0]);
        for layout in layouts {
            let tally = run(class, &layout.parse()?)?;
            assert_eq!((result(&tally)?.0, tally.counts), (sums, on_cpu.counts), "{layout}");
        }
        Ok(())
    }

    #[test]
    fn class_s_passes_on_cpu_workers() -> Result<()> {
        class_s_passes_with_the_same_bits_on(&["cpu,cpu,cpu"])
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn class_s_passes_on_gpus() -> Result<()> {
        class_s_passes_with_the_same_bits_on(&["cuda:0", "2", "3", "cuda:0,cpu"])
    }

    #[test]
    fn a_result_just_outside_the_tolerance_fails() {
        let class = Class::named("S").unwrap();
        let [x, y] = class.sums;
        assert!(!class.accepts([x, y * (1.0 + 2e-8)], class.accepted));
        assert!(!class.accepts([x, y], class.accepted + 1));
    }
}

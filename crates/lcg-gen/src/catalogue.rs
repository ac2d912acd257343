//! `list` and `devices`.

use parlcg::{Algorithm, Cpu, Device, Gpu, Substreams};
use serde_json::json;

use crate::args::Report;
use crate::console::{self, counted, json_number};
use crate::failure::{Failure, Result};

pub fn generators(report: Report) -> Result<()> {
    let mut rows = vec![
        ["NAME", "NATIVE", "MODULUS", "DEFAULT SEED", "SUBSTREAMS", "REPRODUCES"].map(String::from),
    ];
    let mut entries = Vec::new();
    for &algorithm in Algorithm::NAMED {
        let seed = algorithm.default_seed();
        let rng = algorithm.seed(seed)?;
        let modulus = rng.parameters().map(|lcg| match lcg.modulus_is_power_of_two() {
            true => format!("2^{}", lcg.state_bits()),
            false => (lcg.largest_state() + 1).to_string(),
        });
        let substream_length = Substreams::standard(&rng).ok().map(|it| it.length());
        let is_default = algorithm == Algorithm::default();
        entries.push(json!({
            "name": algorithm.name(),
            "default": is_default,
            "native_type": rng.native_type().name(),
            "modulus": modulus,
            "default_seed": json_number(seed),
            "seed_bits": algorithm.seed_bits(),
            "substream_length": substream_length.map(json_number),
            "reproduces": algorithm.original(),
        }));
        rows.push([
            format!("{algorithm}{}", if is_default { " (default)" } else { "" }),
            rng.native_type().to_string(),
            modulus.unwrap_or("-".into()),
            seed.to_string(),
            if substream_length.is_some() { "its own" } else { "by length" }.into(),
            algorithm.original().into(),
        ]);
    }
    console::print(if report.json { format!("{:#}", json!(entries)) } else { console::table(rows) })
}

pub fn devices(report: Report) -> Result<()> {
    let census = Gpu::count();
    let (mut rows, mut gpus, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    // Where there is no GPU, opening the first says why.
    for ordinal in 0..*census.as_ref().unwrap_or(&0).max(&1) {
        match Gpu::open(ordinal) {
            Ok(gpu) => {
                let (device, memory) = (Device::Gpu(ordinal).to_string(), gpu.total_memory());
                gpus.push(json!({ "device": device, "name": gpu.name(), "memory_bytes": memory }));
                rows.push([device, format!("{}, {} MiB", gpu.name(), memory >> 20)]);
            }
            Err(error) => problems.push(error.to_string()),
        }
    }
    let cpu = Cpu::new();
    if report.json {
        let cpu = json!({ "threads": cpu.threads(), "simd": cpu.simd().to_string() });
        console::print(format!("{:#}", json!({ "gpus": gpus, "cpu": cpu, "problems": problems })))?;
    } else {
        let threads = counted(cpu.threads() as u64, "thread");
        rows.push([Device::Cpu.to_string(), format!("{threads}, {}", cpu.simd())]);
        console::print(console::table(rows))?;
        let heading = if gpus.is_empty() { "No GPU is usable" } else { "Not usable" };
        problems.iter().try_for_each(|problem| console::print(format!("{heading}: {problem}")))?;
    }
    census.map(drop).map_err(Failure::from)
}

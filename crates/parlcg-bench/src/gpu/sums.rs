//! Many sums of random values, four ways.

use anyhow::{Result, ensure};
use parlcg::prelude::*;
use parlcg::{Cpu, DeviceBuffer, Devices, Pcg64Dxsm, Standard, Stream};

use super::Rig;
use super::curand::{Curand, Output, PHILOX};
use crate::report::{Report, Table};
use crate::timing::seconds;

const SUMS: u32 = 1 << 18;
const TERMS: u32 = 1000;
const BLOCK: u32 = 256;
const WARP_BLOCKS: u32 = SUMS * 32 / BLOCK;
const TERM_BYTES: usize = (SUMS * TERMS) as usize * size_of::<f64>();

/// Queues one way of making the sums.
type Method<'a> = &'a dyn Fn(&mut DeviceBuffer<f64>) -> Result<()>;

pub fn run(report: &Report) -> Result<()> {
    let rig = Rig::new(TERM_BYTES)?;
    let stream = Stream::new(Pcg64Dxsm::seed_from_u64(1), Standard::<f64>::new());
    let (fused, atomic) = (rig.peer("fused_philox")?, rig.peer("atomic_philox")?);
    let (add_rows, curand) = (rig.peer("add_rows")?, Curand::new(PHILOX[1])?);
    // SAFETY: each kernel takes these arguments, and its grid covers the sums exactly.
    let methods: [(&str, Method); 4] = unsafe {
        [
            ("parlcg, fused and exact", &|sums| {
                Ok(rig.gpu.sums(&stream, 0, TERMS.into(), sums)?)
            }),
            ("Philox, fused", &|sums| Ok(fused.launch(WARP_BLOCKS, BLOCK, &[&*sums, &TERMS])?)),
            ("Philox, with atomics", &|sums| {
                Ok(atomic.launch(SUMS * TERMS / 2 / BLOCK, BLOCK, &[&*sums, &TERMS])?)
            }),
            ("Philox, through a temporary array", &|sums| {
                curand.rewind()?;
                curand.fill(&rig, Output::F64, TERM_BYTES)?;
                rig.wait()?;
                Ok(add_rows.launch(WARP_BLOCKS, BLOCK, &[&*sums, &TERMS, &rig.memory])?)
            }),
        ]
    };
    let results = |method: Method| {
        let mut sums = rig.gpu.alloc(SUMS as usize)?;
        method(&mut sums).and_then(|()| Ok(sums.to_vec()?))
    };
    let mut on_cpu = vec![0.0; SUMS as usize];
    Devices::from(Cpu::new()).sums(&stream, 0, TERMS.into(), &mut on_cpu)?;
    ensure!(results(methods[0].1)? == on_cpu, "the GPU's sums are not the CPU's");

    let mut table = Table::new(&["Method", "Milliseconds", "The same bits twice"]);
    for (label, method) in methods {
        let (once, again) = (results(method)?, results(method)?);
        ensure!(once.iter().all(|sum| (400.0..600.0).contains(sum)), "{label}: a sum is wrong");
        let mut sums = rig.gpu.alloc(SUMS as usize)?;
        let time = seconds(|| method(&mut sums).and_then(|()| rig.wait()))?;
        let repeats = if once == again { "yes" } else { "no" };
        table.row(label, [format!("{:.2}", time * 1e3), repeats.into()]);
    }
    let caption = format!("{SUMS} sums of {TERMS} uniform f64 on an {}.", rig.gpu.name());
    report.table("sums", &caption, &table)
}

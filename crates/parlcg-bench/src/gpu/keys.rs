//! A step of Brownian dynamics in a kernel, by a key and by Philox; and items in bulk.

use anyhow::{Result, ensure};
use brownian::Position;
use parlcg::prelude::*;
use parlcg::{
    DeviceBuffer, Float, Ids, Items, KernelArgument, Mcnp, Mrg32k3a, Normal, Stream,
    SubstreamTable, Substreams,
};

use super::{Rig, Source};
use crate::keys::{PARTICLES, STEPS, key_of, shuffled_ids};
use crate::report::{Report, Table, ratio};
use crate::timing::{seconds, side_by_side};

static BY_HEADER: Source = Source::new(include_str!("header.cu"));

const BLOCK: u32 = 256;
/// The launches that are queued for each wait, which then counts for little.
const LAUNCHES: u32 = 20;

pub fn run(report: &Report) -> Result<()> {
    let (rig, shuffled) = (Rig::new(4)?, shuffled_ids());
    let ids = (&shuffled[..], &rig.gpu.upload(&shuffled)?);
    let name = rig.gpu.name();

    let mut table = Table::new(&["Kernel, type and ids", "Step", "parlcg", "Philox", "Ratio"]);
    for ours in [("Rust", brownian::PTX), ("C++", BY_HEADER.ptx()?)] {
        kernel_rows::<f32>(&rig, (report, &mut table), ours, ids)?;
        kernel_rows::<f64>(&rig, (report, &mut table), ours, ids)?;
    }
    substream_row(&rig, &mut table, "mcnp", &Mcnp::seed_from_u64(1))?;
    substream_row(&rig, &mut table, "mrg32k3a", &Mrg32k3a::seed_from_u64(1))?;
    let caption =
        format!("Milliseconds to add three normals to each of 2^24 positions, on an {name}.");
    report.table("keys-kernel", &caption, &table)?;

    let mut table = Table::new(&["Type and ids", "Items", "Plain fill", "Ratio"]);
    bulk_rows::<f32>(&rig, &mut table, ids)?;
    bulk_rows::<f64>(&rig, &mut table, ids)?;
    report.table(
        "keys-bulk",
        &format!("GB/s of three normals for each of 2^24 items, on an {name}."),
        &table,
    )
}

fn repeat(rig: &Rig, mut launch: impl FnMut() -> parlcg::Result<()>) -> Result<()> {
    (0..LAUNCHES).try_for_each(|_| launch())?;
    rig.wait()
}

/// Some particles' places, each with its id.
fn samples(ids: Option<&[u64]>) -> impl Iterator<Item = (usize, u64)> {
    (0..PARTICLES).rev().step_by(9_973).map(move |at| (at, ids.map_or(at as u64, |ids| ids[at])))
}

fn kernel_rows<T: Float>(
    rig: &Rig,
    (report, table): (&Report, &mut Table),
    (language, ptx): (&str, &str),
    (shuffled, on_gpu): (&[u64], &DeviceBuffer<u64>),
) -> Result<()> {
    let ours = rig.gpu.load_kernel(ptx, &format!("kick_{}", T::TYPE))?;
    let theirs = rig.peer(&format!("philox_kick_{}", T::TYPE))?;
    let orders: [(_, _, &dyn KernelArgument); 2] =
        [("in order", None, &0u64), ("shuffled", Some(shuffled), on_gpu)];
    for (label, ids, list) in orders {
        for step in STEPS {
            let (key, start) = (key_of(step), Position::<T>::default());
            let on_host = vec![start; PARTICLES];
            let (positions, blocks) = (rig.gpu.upload(&on_host)?, PARTICLES as u32 / BLOCK);
            // SAFETY: the kernel takes these, and there is a position and any id for each thread.
            let by_key = || unsafe { ours.launch(blocks, BLOCK, &[&key, list, &positions]) };
            // SAFETY: as above.
            let by_philox = || unsafe { theirs.launch(blocks, BLOCK, &[&step, list, &positions]) };
            let kicked = by_key().and_then(|()| positions.to_vec())?;
            ensure!(
                samples(ids).all(|(at, id)| kicked[at] == start.kicked(key.item(id))),
                "a kick is wrong"
            );

            let times =
                side_by_side([&mut || repeat(rig, by_key), &mut || repeat(rig, by_philox)])?;
            let milliseconds = times.map(|it| format!("{:.3}", it * 1e3 / f64::from(LAUNCHES)));
            if language == "C++" && step == STEPS[1] {
                report.bar(
                    format!("A time step in a kernel: {}, ids {label}", T::TYPE),
                    times[1] / times[0],
                );
            }
            let cells = [step.to_string()].into_iter().chain(milliseconds);
            table.row(
                &format!("{language}, {}, {label}", T::TYPE),
                cells.chain([ratio(times[1] / times[0])]),
            );
        }
    }
    Ok(())
}

fn substream_row(rig: &Rig, table: &mut Table, name: &str, rng: &impl Generator) -> Result<()> {
    let kernel = rig.gpu.load_kernel(brownian::PTX, &format!("kick_{name}"))?;
    let (substreams, start) = (Substreams::standard(rng)?, Position::<f32>::default());
    let (jumps, on_host) =
        (rig.gpu.upload(&[SubstreamTable::new(&substreams)])?, vec![start; PARTICLES]);
    let positions = rig.gpu.upload(&on_host)?;
    // SAFETY: the kernel takes these, and there is a position for each thread.
    let launch =
        || unsafe { kernel.launch(PARTICLES as u32 / BLOCK, BLOCK, &[&jumps, &positions]) };
    let kicked = launch().and_then(|()| positions.to_vec())?;
    ensure!(
        samples(None).all(|(at, id)| kicked[at] == start.kicked(substreams.get(id))),
        "a kick is wrong"
    );

    let milliseconds = seconds(|| repeat(rig, launch))? * 1e3 / f64::from(LAUNCHES);
    let cells = ["", &format!("{milliseconds:.3}"), "", ""];
    table.row(&format!("Rust, f32, `{name}` by `SubstreamTable`"), cells.map(String::from));
    Ok(())
}

fn bulk_rows<T: Float>(
    rig: &Rig,
    table: &mut Table,
    (shuffled, on_gpu): (&[u64], &DeviceBuffer<u64>),
) -> Result<()> {
    let (key, normal) = (key_of(STEPS[1]), Normal::<T>::standard());
    let stream = Stream::new(key.item(0), normal);
    let (mut rows, mut plain) = (rig.gpu.alloc(3 * PARTICLES)?, rig.gpu.alloc(3 * PARTICLES)?);
    let orders = [
        ("a range", None, Ids::from(0..PARTICLES as u64)),
        ("shuffled", Some(shuffled), on_gpu.into()),
    ];
    for (label, listed, ids) in orders {
        let times = side_by_side([
            &mut || repeat(rig, || rig.gpu.draw(&mut Items::new(key, ids), &normal, &mut rows)),
            &mut || repeat(rig, || rig.gpu.fill(&stream, 0, &mut plain)),
        ])?;
        let values = rows.to_vec()?;
        ensure!(
            samples(listed).all(|(at, id)| values[3 * at] == key.item(id).draw(&normal)),
            "a draw is wrong"
        );

        let rates = times.map(|it| {
            format!("{:.0}", size_of_val(&values[..]) as f64 * f64::from(LAUNCHES) / it / 1e9)
        });
        table.row(
            &format!("{}, {label}", T::TYPE),
            rates.into_iter().chain([format!("{:.2}", times[1] / times[0])]),
        );
    }
    Ok(())
}

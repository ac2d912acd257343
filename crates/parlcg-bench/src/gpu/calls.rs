//! Short fills, where the launch counts.

use anyhow::Result;
use parlcg::prelude::*;
use parlcg::{Normal, Pcg64Dxsm, Standard, Stream};

use super::Rig;
use super::curand::{Curand, Output, PHILOX};
use crate::report::{Report, Table};
use crate::timing::side_by_side;

const CALLS: usize = 200;
const LONGEST: u32 = 24;

pub fn run(report: &Report) -> Result<()> {
    let rig = Rig::new(size_of::<f32>() << LONGEST)?;
    let rng = Pcg64Dxsm::seed_from_u64(1);
    let uniform = (Stream::new(rng.clone(), Standard::<f32>::new()), Output::F32);
    let normal = (Stream::new(rng, Normal::standard()), Output::NormalF32);
    let philox = [Curand::new(PHILOX[0])?, Curand::new(PHILOX[1])?];
    let headings =
        ["Values", "f32, queued", "f32, awaited", "normal f32, queued", "normal f32, awaited"];
    let mut table = Table::new(&headings);
    for bits in (10..=LONGEST).step_by(2) {
        let cases = [(&uniform, false), (&uniform, true), (&normal, false), (&normal, true)];
        let cells = cases.map(|(values, awaited)| cell(&rig, &philox, values, 1 << bits, awaited));
        table.row(&format!("2^{bits}"), cells.into_iter().collect::<Result<Vec<_>>>()?);
    }
    let caption = format!("Microseconds a call on an {}: parlcg / cuRAND Philox.", rig.gpu.name());
    report.table("calls", &caption, &table)
}

fn cell(
    rig: &Rig,
    philox: &[Curand; 2],
    (stream, output): &(Stream<f32>, Output),
    count: usize,
    awaited: bool,
) -> Result<String> {
    let calls = |call: &dyn Fn(usize) -> Result<()>| {
        for number in 0..CALLS {
            call(number)?;
            if awaited {
                rig.wait()?;
            }
        }
        rig.wait()
    };
    // Each call goes on where the last ended, as cuRAND's do.
    let first = |number: usize| (number * count) as u128;
    let theirs = |curand: &Curand| calls(&|_| curand.fill(rig, *output, count * size_of::<f32>()));
    let [default, dynamic, ours] =
        side_by_side([&mut || theirs(&philox[0]), &mut || theirs(&philox[1]), &mut || {
            calls(&|number| rig.fill(stream, first(number), count))
        }])?;
    rig.check(stream, first(CALLS - 1), count)?;
    let [ours, theirs] = [ours, default.min(dynamic)].map(|seconds| seconds * 1e6 / CALLS as f64);
    let verdict = if ours <= theirs { "" } else { " **lost**" };
    Ok(format!("{ours:.1} / {theirs:.1}{verdict}"))
}

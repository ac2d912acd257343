//! Long fills of device memory, against cuRAND and a kernel that only stores.

use anyhow::Result;
use parlcg::internal::with_value_type;
use parlcg::{Algorithm, AnyDistribution, AnyGenerator, AnyStream, Lcg, ValueType};

use super::Rig;
use super::curand::{Curand, MODES, Output};
use crate::report::{Report, Table};
use crate::timing::{gb_per_second, seconds};

const BYTES: usize = 8 << 30;

/// A heading, our values, and cuRAND's nearest kind. Its integers all have 32 bits.
struct Column(&'static str, Option<(ValueType, &'static str)>, Option<Output>);

const COLUMNS: [Column; 9] = {
    use ValueType::{F32, F64, U32, U64};
    [
        Column("native", None, Some(Output::U32)),
        Column("u32", Some((U32, "uniform")), Some(Output::U32)),
        Column("u64", Some((U64, "uniform")), Some(Output::U32)),
        Column("f32", Some((F32, "uniform")), Some(Output::F32)),
        Column("f64", Some((F64, "uniform")), Some(Output::F64)),
        Column("normal f32", Some((F32, "normal")), Some(Output::NormalF32)),
        Column("normal f64", Some((F64, "normal")), Some(Output::NormalF64)),
        Column("exp. f32", Some((F32, "exponential")), None),
        Column("exp. f64", Some((F64, "exponential")), None),
    ]
};

#[derive(Clone, Copy)]
struct Cell {
    rate: f64,
    steps: f64,
}

struct Row {
    name: String,
    cells: Vec<Cell>,
}

pub fn run(report: &Report, only: &[String]) -> Result<()> {
    let rig = Rig::new(BYTES)?;
    let wanted = |name: &str| only.is_empty() || only.iter().any(|it| it == name);
    let ceiling = ceiling(&rig)?;
    let generators = generators()?.into_iter().filter(|it| wanted(&it.0));
    let ours =
        generators.map(|(name, rng)| our_row(&rig, name, &rng)).collect::<Result<Vec<_>>>()?;
    let modes = MODES.iter().filter(|_| wanted("curand"));
    let theirs = modes.map(|&mode| curand_row(&rig, mode)).collect::<Result<Vec<_>>>()?;

    let headings = Vec::from_iter(["Generator"].into_iter().chain(COLUMNS.map(|it| it.0)));
    let mut table = Table::new(&headings);
    for row in &ours {
        let cell = |&Cell { rate, steps }: &Cell| {
            let steps = if steps > 1.0 { format!(" ×{steps}") } else { String::new() };
            format!("{rate:.0} ({:.0}%){steps}", 100.0 * rate / ceiling)
        };
        table.row(&format!("`{}`", row.name), row.cells.iter().map(cell));
    }
    for row in &theirs {
        // Its one kind of integer goes under `u32`.
        let cell = |column: usize| match row.cells.get(column) {
            Some(cell) if !["native", "u64"].contains(&COLUMNS[column].0) => {
                format!("{:.0} ({:.0}%)", cell.rate, 100.0 * cell.rate / ceiling)
            }
            _ => String::new(),
        };
        table.row(&row.name, (0..COLUMNS.len()).map(cell));
    }
    let gpu = rig.gpu.name();
    let caption =
        format!("GB/s on an {gpu}, where a kernel that only stores reaches {ceiling:.0}.");
    report.table("fill", &caption, &table)?;
    if only.is_empty() {
        let is_charted = |&at: &usize| COLUMNS[at].2.is_some_and(|it| !matches!(it, Output::U32));
        for column in (0..COLUMNS.len()).filter(is_charted) {
            let best = theirs.iter().map(|row| row.cells[column].rate).fold(0.0, f64::max);
            report.bar(
                format!("Filling 8 GiB: {}", COLUMNS[column].0),
                ours[0].cells[column].rate / best,
            );
        }
    }
    Ok(())
}

/// The best of several launch shapes.
fn ceiling(rig: &Rig) -> Result<f64> {
    let (kernel, groups) = (rig.peer("store_only")?, BYTES as u64 / 16);
    let (multiprocessors, mut best) = (rig.multiprocessors()?, 0.0f64);
    let resident = [1, 2, 4, 8].map(|blocks| blocks * multiprocessors);
    for blocks in resident.into_iter().chain([1, 4, 16].map(|each| (groups / 256 / each) as u32)) {
        rig.spoil()?;
        let time = seconds(|| {
            // SAFETY: the kernel takes these, and stores within the buffer.
            unsafe { kernel.launch(blocks, 256, &[&rig.memory, &groups]) }?;
            rig.wait()
        })?;
        rig.check_written(BYTES)?;
        best = best.max(gb_per_second(BYTES, time));
    }
    Ok(best)
}

fn generators() -> Result<Vec<(String, AnyGenerator)>> {
    let named = Algorithm::NAMED.iter().map(|it| Ok((it.name().into(), it.seed(1)?)));
    let mmix = (6_364_136_223_846_793_005, 1_442_695_040_888_963_407);
    let custom = [
        ("m = 2^64", Lcg::with_power_of_two(mmix.0, mmix.1, 64)?),
        ("m = 2^128", Lcg::with_power_of_two(mmix.0 << 64 | mmix.0, 1, 128)?),
        ("m = 10^8+1", Lcg::new(23, 0, 100_000_001)?),
        ("m = 2^64-59", Lcg::new(mmix.0, mmix.1, (1 << 64) - 59)?),
    ];
    named.chain(custom.map(|(name, lcg)| Ok((name.into(), lcg.seed(1))))).collect()
}

fn our_row(rig: &Rig, name: String, rng: &AnyGenerator) -> Result<Row> {
    let cell = |Column(_, values, _): &Column| {
        let stream = match *values {
            Some((of, name)) => {
                AnyStream::new(rng.clone(), &AnyDistribution::new(name, [0.0; 0])?, of)?
            }
            None => AnyStream::native(rng.clone()),
        };
        with_value_type!(stream.value_type(), T => {
            let (stream, count) = (stream.typed::<T>()?, BYTES / size_of::<T>());
            rig.spoil()?;
            let time = seconds(|| rig.fill(&stream, 0, count).and_then(|()| rig.wait()))?;
            rig.check(&stream, 0, count)?;
            Ok(Cell { rate: gb_per_second(BYTES, time), steps: stream.steps_per_value() })
        })
    };
    Ok(Row { name, cells: COLUMNS.iter().map(cell).collect::<Result<_>>()? })
}

fn curand_row(rig: &Rig, mode: super::curand::Mode) -> Result<Row> {
    let curand = Curand::new(mode)?;
    let cell = |output| {
        rig.spoil()?;
        let time = seconds(|| curand.fill(rig, output, BYTES).and_then(|()| rig.wait()))?;
        rig.check_written(BYTES)?;
        Ok(Cell { rate: gb_per_second(BYTES, time), steps: 1.0 })
    };
    let cells = COLUMNS.iter().map_while(|column| column.2).map(cell).collect::<Result<_>>()?;
    Ok(Row { name: mode.0.into(), cells })
}

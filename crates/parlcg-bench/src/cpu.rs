//! The CPU against `rand`'s generators, and against memset.

use std::hint::black_box;

use anyhow::{Result, ensure};
use fearless_simd::{Level, dispatch};
use parlcg::prelude::*;
use parlcg::{Cpu, Devices, Normal, Pcg32, Pcg64Dxsm, Rand48, Simd, Standard, Stream, Value};
use rand::RngExt;
use rand::rngs::{SmallRng, Xoshiro256PlusPlus};
use rand_distr::StandardNormal;

use crate::mkl::{self, Mkl, Routine};
use crate::report::{Report, Table, ratio};
use crate::timing::{gb_per_second, seconds, side_by_side};

const IN_CACHE: usize = 256 << 10;
const PASSES: usize = 200;

pub fn run(report: &Report) -> Result<()> {
    let model = model();
    report.table("bulk", &format!("GB/s on one core of {model}."), &bulk()?)?;
    let (simd, threads) = (Cpu::new().simd(), Cpu::new().threads());
    if let Some(mkl) = Mkl::load() {
        let caption = format!("GB/s on the same core, with {simd}, against oneMKL's fastest way.");
        report.table("mkl", &caption, &against_mkl(&mkl)?)?;
    }
    report.table("single", "Nanoseconds a value, on the same core, in scalar code.", &single()?)?;
    let caption = format!("GB/s into 2 GiB, with {threads} threads and {simd}.");
    report.table("cores", &caption, &all_cores()?)?;
    report.table(
        "split",
        "Microseconds for a `Devices::split` with nothing to do.",
        &empty_split()?,
    )
}

fn against_mkl(mkl: &Mkl) -> Result<Table> {
    fn cells<T: Value + From<u8>>(
        mkl: &Mkl,
        stream: &Stream<T>,
        routine: &Routine,
    ) -> Result<[String; 4]> {
        let mut values = vec![T::default(); IN_CACHE / size_of::<T>()];
        let rate = |seconds| gb_per_second(IN_CACHE * PASSES, seconds);
        let mut best = (0.0, "");
        for (name, generator) in mkl::GENERATORS {
            for &method in routine.1 {
                let theirs =
                    rate(seconds(|| mkl.fill((generator, routine, method), &mut values, PASSES))?);
                best = if theirs > best.0 { (theirs, name) } else { best };
            }
        }
        let len = values.len();
        let mut pass = |pass: usize| stream.fill((pass * len) as u128, black_box(&mut values));
        let ours = rate(seconds(|| Ok((0..PASSES).try_for_each(&mut pass)?))?);
        check(stream, (PASSES - 1) * len, &values)?;
        Ok([format!("{ours:.1}"), format!("{:.1}", best.0), best.1.into(), ratio(ours / best.0)])
    }
    let mut table = Table::new(&["`pcg64dxsm`", "parlcg", "oneMKL", "Its generator", "Ratio"]);
    let rng = || Pcg64Dxsm::seed_from_u64(1);
    table.row("f64", cells::<f64>(mkl, &Stream::new(rng(), Standard::new()), &mkl::UNIFORM_F64)?);
    table.row(
        "Normal f32",
        cells::<f32>(mkl, &Stream::new(rng(), Normal::standard()), &mkl::NORMAL_F32)?,
    );
    table.row(
        "Normal f64",
        cells::<f64>(mkl, &Stream::new(rng(), Normal::standard()), &mkl::NORMAL_F64)?,
    );
    Ok(table)
}

/// One call after another, as in a time-step loop.
fn empty_split() -> Result<Table> {
    const CALLS: u32 = 2000;
    let mut table = Table::new(&["Threads", "1,000 items", "1,000,000 items"]);
    let all = Cpu::new().threads();
    for threads in [2, 4, 8].into_iter().filter(|&it| it < all).chain([all]) {
        let devices = Devices::default().with_cpu(Cpu::new().with_threads(threads)?);
        let cell = |items: u64| {
            let split = |_| devices.split(0..items, |_| Ok(()), |(), _| Ok(())).map(drop);
            let time = seconds(|| Ok((0..CALLS).try_for_each(split)?))?;
            anyhow::Ok(format!("{:.1}", time * 1e6 / f64::from(CALLS)))
        };
        table.row(&threads.to_string(), [cell(1000)?, cell(1_000_000)?]);
    }
    Ok(table)
}

pub fn model() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    info.lines().find_map(|line| line.strip_prefix("model name\t: ")).unwrap_or("this CPU").into()
}

/// A loop that fills a buffer [`PASSES`] times from a peer.
type Peer<T> = Box<dyn FnMut(&mut [T])>;

fn bulk() -> Result<Table> {
    let mut table = Table::new(&["Values; peer; instructions", "parlcg", "Peer", "Ratio"]);
    let (pcg, small) = (|| Pcg64Dxsm::seed_from_u64(1), || SmallRng::seed_from_u64(1));

    let peers = both_builds(peer_pcg(), Rng::next_u64);
    bulk_rows(&mut table, "`pcg64dxsm` u64; `rand_pcg`", &Stream::native(pcg())?, peers)?;
    let stream = Stream::native(Pcg32::seed_from_u64(1))?;
    let peers = both_builds(rand_pcg::Pcg32::seed_from_u64(1), Rng::next_u32);
    bulk_rows(&mut table, "`pcg32` u32; `rand_pcg`", &stream, peers)?;
    let stream = Stream::new(Rand48::seed_from_u64(1), Standard::<f64>::new());
    bulk_rows(
        &mut table,
        "`rand48` f64; `SmallRng`",
        &stream,
        both_builds(small(), RngExt::random),
    )?;

    // The ziggurat is three times as fast inlined, which it is only if it has one caller. So each
    // of these has one build, and a type of generator of its own: `SmallRng` wraps this xoshiro.
    let stream = Stream::new(pcg(), Normal::<f32>::standard());
    // This is how `rand_distr` makes an f32, but its own wrapper is never inlined.
    let narrowed = |rng: &mut Xoshiro256PlusPlus| rng.sample::<f64, _>(StandardNormal) as f32;
    let peer = plain(Xoshiro256PlusPlus::seed_from_u64(1), narrowed);
    bulk_rows(&mut table, "Normal f32; `rand_distr` on `SmallRng`", &stream, [peer])?;
    let stream = Stream::new(pcg(), Normal::<f64>::standard());
    let peer = plain(small(), |rng| rng.sample(StandardNormal));
    bulk_rows(&mut table, "Normal f64; `rand_distr` on `SmallRng`", &stream, [peer])?;
    let peer = plain(peer_pcg(), |rng| rng.sample(StandardNormal));
    bulk_rows(&mut table, "Normal f64; `rand_distr` on `pcg64dxsm`", &stream, [peer])?;
    Ok(table)
}

fn peer_pcg() -> rand_pcg::Pcg64Dxsm {
    rand_pcg::Pcg64Dxsm::seed_from_u64(1)
}

fn plain<R: Clone + 'static, T>(rng: R, next: impl Fn(&mut R) -> T + 'static) -> Peer<T> {
    Box::new(move |out| passes(out, rng.clone(), &next))
}

/// The peer compiled plainly, and for this CPU.
fn both_builds<R: Clone + 'static, T>(
    rng: R,
    next: impl Fn(&mut R) -> T + Copy + 'static,
) -> [Peer<T>; 2] {
    let plain = plain(rng.clone(), next);
    [plain, Box::new(move |out| dispatch!(Level::new(), _ => passes(out, rng.clone(), &next)))]
}

/// The generator is a local, so that its state stays in registers.
#[inline(always)]
fn passes<R, T>(out: &mut [T], mut rng: R, next: &impl Fn(&mut R) -> T) {
    for _ in 0..PASSES {
        for value in black_box(&mut *out) {
            *value = next(&mut rng);
        }
    }
}

/// A row for each vector unit, against the fastest of `peers`.
fn bulk_rows<T: Value, const N: usize>(
    table: &mut Table,
    label: &str,
    stream: &Stream<T>,
    mut peers: [Peer<T>; N],
) -> Result<()> {
    let len = IN_CACHE / size_of::<T>();
    let (mut values, mut theirs) = (vec![T::default(); len], vec![T::default(); len]);
    for simd in Simd::available().filter(|&simd| simd != Simd::Portable) {
        let (cpu, mut rates) = (Cpu::new().with_simd(simd)?, [0.0; 2]);
        for peer in &mut peers {
            let mut pass =
                |pass: usize| cpu.fill(stream, (pass * len) as u128, black_box(&mut values));
            let times =
                side_by_side([&mut || Ok((0..PASSES).try_for_each(&mut pass)?), &mut || {
                    peer(&mut theirs);
                    Ok(())
                }])?;
            let these = times.map(|seconds| gb_per_second(IN_CACHE * PASSES, seconds));
            rates = std::cmp::max_by(rates, these, |a, b| a[1].total_cmp(&b[1]));
        }
        check(stream, (PASSES - 1) * len, &values)?;
        let [ours, peer] = rates.map(|rate| format!("{rate:.1}"));
        table.row(&format!("{label}; {simd}"), [ours, peer, ratio(rates[0] / rates[1])]);
    }
    Ok(())
}

fn check<T: Value>(stream: &Stream<T>, first: usize, values: &[T]) -> Result<()> {
    for (position, &value) in values.iter().enumerate().step_by(values.len() / 1000 + 1) {
        ensure!(value == stream.at((first + position) as u128), "a timed value is wrong");
    }
    Ok(())
}

fn single() -> Result<Table> {
    const DRAWS: u32 = 1 << 24;
    const SEEKS: u32 = 1 << 16;
    fn repeat(times: u32, mut next: impl FnMut() -> u64) -> Result<()> {
        black_box((0..times).fold(0, |all, _| all ^ next()));
        Ok(())
    }
    let mut table = Table::new(&["`pcg64dxsm`", "parlcg", "`rand_pcg`", "Ratio"]);
    let mut row = |label, count: u32, [ours, peer]: [f64; 2]| {
        let times = [ours, peer].map(|seconds| format!("{:.2}", seconds * 1e9 / f64::from(count)));
        table.row(label, times.into_iter().chain([ratio(peer / ours)]));
    };
    let (ours, peer) = (Pcg64Dxsm::seed_from_u64(1), peer_pcg());

    let draws = side_by_side([
        &mut || {
            let mut rng = black_box(ours.clone());
            repeat(DRAWS, || rng.next_u64())
        },
        &mut || {
            let mut rng = black_box(peer.clone());
            repeat(DRAWS, || rng.next_u64())
        },
    ])?;
    row("`next_u64`", DRAWS, draws);

    let stream = Stream::<u64>::native(ours)?;
    let (mut indices, mut peer_indices) = (SmallRng::seed_from_u64(2), SmallRng::seed_from_u64(2));
    let mut advance = || {
        let mut rng = peer.clone();
        rng.advance(peer_indices.next_u64().into());
        rng.next_u64()
    };
    let seeks = side_by_side([
        &mut || repeat(SEEKS, || stream.at(indices.next_u64().into())),
        &mut || repeat(SEEKS, &mut advance),
    ])?;
    row("The value at a random 64-bit index", SEEKS, seeks);
    Ok(table)
}

fn all_cores() -> Result<Table> {
    const BYTES: usize = 2 << 30;
    let stream = Stream::new(Pcg64Dxsm::seed_from_u64(1), Standard::<f64>::new());
    let (mut values, mut bytes) = (vec![1.0; BYTES / size_of::<f64>()], vec![1u8; BYTES]);
    let (all, one) = (Devices::from(Cpu::new()), Devices::from(Cpu::new().with_threads(1)?));
    let threads = Cpu::new().threads();
    let mut memset = || {
        std::thread::scope(|scope| {
            for share in bytes.chunks_mut(BYTES.div_ceil(threads)) {
                scope.spawn(|| black_box(share).fill(7));
            }
        });
        Ok(())
    };
    let [all_time, memset_time] =
        side_by_side([&mut || Ok(all.fill(&stream, 0, &mut values)?), &mut memset])?;
    check(&stream, 0, &values)?;
    let one_time = seconds(|| Ok(one.fill(&stream, 0, &mut values)?))?;

    let [all, memset, one] = [all_time, memset_time, one_time].map(|it| gb_per_second(BYTES, it));
    let mut table = Table::new(&["`pcg64dxsm` f64 against", "parlcg", "Peer", "Ratio"]);
    let rates = |peer: f64| [all, peer].map(|rate| format!("{rate:.1}")).into_iter();
    table.row("A parallel memset", rates(memset).chain([ratio(all / memset)]));
    table.row("Itself on one thread", rates(one).chain([format!("{:.2}", all / one)]));
    Ok(table)
}

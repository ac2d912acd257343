//! A step of Brownian dynamics on one core, by a key and by Philox.

use std::f64::consts::TAU;
use std::hint::black_box;

use anyhow::Result;
use brownian::Position;
use parlcg::{Cpu, Devices, Items, Key, Normal};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use crate::report::{Report, Table, ratio};
use crate::timing::side_by_side;

pub const PARTICLES: usize = 1 << 24;
/// The first step and a late one, which must cost the same.
pub const STEPS: [u64; 2] = [0, 1_000_000_000];
/// Each run takes this many of the particles.
const TIMED: usize = 1 << 19;

pub fn shuffled_ids() -> Vec<u64> {
    let mut ids = Vec::from_iter(0..PARTICLES as u64);
    ids.shuffle(&mut SmallRng::seed_from_u64(1));
    ids
}

pub fn key_of(step: u64) -> Key {
    Key::new(42).child("thermostat").child(step)
}

pub fn run(report: &Report) -> Result<()> {
    let headings = ["Ids", "Step", "`Key::item`", "`Items`", "Philox", "Philox over `Key::item`"];
    let (mut table, in_order) =
        (Table::new(&headings), Vec::from_iter((PARTICLES - TIMED) as u64..PARTICLES as u64));
    let one_core = Devices::from(Cpu::new().with_threads(1)?);
    for (label, ids) in [("In order", &in_order[..]), ("Shuffled", &shuffled_ids()[..TIMED])] {
        for step in STEPS {
            let (key, mut kicks) = (black_box(key_of(step)), vec![0.0; 3 * TIMED]);
            let [mut ours, mut theirs] = [(); 2].map(|()| vec![Position::<f64>::default(); TIMED]);
            let times = side_by_side([
                &mut || kick_each(&mut ours, ids, |at, id| at.kicked(key.item(id))),
                &mut || {
                    Ok(one_core.draw(
                        &mut Items::new(key, ids),
                        &Normal::<f64>::standard(),
                        &mut kicks,
                    )?)
                },
                &mut || kick_each(&mut theirs, ids, |at, id| philox_kick(at, step, id)),
            ])?;
            let nanoseconds = times.map(|it| format!("{:.1}", it * 1e9 / TIMED as f64));
            let cells = [step.to_string()].into_iter().chain(nanoseconds);
            table.row(label, cells.chain([ratio(times[2] / times[0])]));
        }
    }
    let simd = parlcg::Cpu::new().simd();
    let caption =
        format!("Nanoseconds for a particle's three normal f64, on one core; `Items` with {simd}.");
    report.table("keys-cpu", &caption, &table)
}

fn kick_each(
    positions: &mut [Position<f64>],
    ids: &[u64],
    kick: impl Fn(Position<f64>, u64) -> Position<f64>,
) -> Result<()> {
    positions.iter_mut().zip(ids).for_each(|(at, &id)| *at = kick(*at, id));
    black_box(positions);
    Ok(())
}

/// Each block of Philox gives two normals, by the method of Box and Muller.
fn philox_kick(Position([x, y, z, w]): Position<f64>, step: u64, id: u64) -> Position<f64> {
    let polar = |block: u32| {
        let [a, b, c, d] = philox([id as u32, (id >> 32) as u32, step as u32, block], [42, 0]);
        let unit = |high: u32, low: u32| {
            (((u64::from(high) << 21 | u64::from(low >> 11)) as f64) + 0.5) / 2f64.powi(53)
        };
        ((-2.0 * unit(a, b).ln()).sqrt(), TAU * unit(c, d))
    };
    let ((radius, angle), (other_radius, other_angle)) = (polar(0), polar(1));
    let (sine, cosine) = angle.sin_cos();
    Position([x + radius * sine, y + radius * cosine, z + other_radius * other_angle.sin(), w])
}

/// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011).
fn philox(mut counter: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    for _ in 0..10 {
        let (first, second) =
            (u64::from(counter[0]) * 0xD251_1F53, u64::from(counter[2]) * 0xCD9E_8D57);
        counter = [
            (second >> 32) as u32 ^ counter[1] ^ key[0],
            second as u32,
            (first >> 32) as u32 ^ counter[3] ^ key[1],
            first as u32,
        ];
        key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
    }
    counter
}

#[test]
fn the_peer_is_philox() {
    // Random123's known answer for all zeros.
    assert_eq!(philox([0; 4], [0; 2]), [0x6627_E8D5, 0xE169_C58D, 0xBC57_AC4C, 0x9B00_DBD8]);
}

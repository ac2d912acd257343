//! A shower of particles in a box, and its flux on a mesh. The other `transport` programs are the same
//! problem, and all print transport.txt to the last digit.
//!
//! `cargo run --release --example transport`

use parlcg::prelude::*;
use parlcg::{Cpu, Devices, Exponential, Key, Result, Standard, Tally, math};

const SOURCES: u64 = 20_000;
/// The box has this side, and each cell of the mesh is a column through it with a side of 1.
const SIDE: usize = 4;
const CUTOFF: f64 = 0.05;

/// Follows a particle and its secondaries until they leave the box or fall below the cutoff.
fn follow(key: &Key, id: u64, mut place: [f64; 3], mut energy: f64, flux: &Tally) {
    let mut rng = key.item(id);
    while energy > CUTOFF {
        let free_path = math::pow(energy, 0.7);
        let heading: [f64; 3] = rng.direction();
        let flight = free_path * rng.draw(&Exponential::<f64>::standard());
        place = std::array::from_fn(|axis| place[axis] + flight * heading[axis]);
        if !place.iter().all(|it| (0.0..SIDE as f64).contains(it)) {
            return;
        }
        flux.add(SIDE * place[0] as usize + place[1] as usize, free_path);

        // Each collision hands up to half of what is left to a secondary.
        energy *= math::exp(-0.1 * flight);
        let share = 0.5 * energy * rng.draw(&Standard::<f64>::new());
        energy -= share;
        follow(key, rng.next_u64(), place, share, flux);
    }
}

fn simulate(cpu: Cpu) -> Result<String> {
    let (key, flux) = (Key::new(42).child("shower"), Tally::new(SIDE * SIDE, 1.0)?);
    Devices::from(cpu).split(
        0..SOURCES,
        |_| Ok(()),
        |(), ids| {
            ids.for_each(|id| follow(&key, id, [1.5, 1.75, 2.0], 1.0, &flux));
            Ok(())
        },
    )?;
    let line = |row: &[f64]| {
        row.iter().map(|it| format!("{:23.20}", it / SOURCES as f64)).collect::<String>() + "\n"
    };
    Ok(flux.values()?.chunks(SIDE).map(line).collect())
}

fn main() -> Result<()> {
    simulate(Cpu::new()).map(|table| print!("{table}"))
}

#[test]
fn any_threads_give_the_flux_of_the_other_languages() -> Result<()> {
    for threads in [1, 2, 7] {
        assert_eq!(simulate(Cpu::new().with_threads(threads)?)?, include_str!("transport.txt"));
    }
    Ok(())
}

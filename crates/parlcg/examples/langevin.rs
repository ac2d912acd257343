//! Atoms in a harmonic well, held at a temperature by a Langevin thermostat.
//!
//! An atom's noise depends only on its id and the step. So the trajectory survives any reordering
//! of the atoms, and a checkpoint needs no generator state: the step number is enough.
//!
//! `cargo run --release --example langevin`

use parlcg::prelude::*;
use parlcg::{Devices, Normal, Pcg64Dxsm, Result, Stream, Sum};
use serde::{Deserialize, Serialize};

const TEMPERATURE: f64 = 1.5;
const TIME_STEP: f64 = 0.05;
/// The share of a velocity that friction leaves after a step.
const DAMPING: f64 = 0.95;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Atom {
    id: u64,
    position: [f64; 3],
    velocity: [f64; 3],
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct System {
    step: u64,
    atoms: Vec<Atom>,
}

impl System {
    fn at_rest(atoms: u64) -> Self {
        let atom = |id| Atom { id, position: [0.0; 3], velocity: [0.0; 3] };
        Self { step: 0, atoms: (0..atoms).map(atom).collect() }
    }

    fn run(&mut self, steps: u64) -> Result<()> {
        let kick = Normal::new(0.0, (TEMPERATURE * (1.0 - DAMPING * DAMPING)).sqrt())?;
        let noise = Stream::new(Pcg64Dxsm::seed_from_u64(42), kick);
        let mut kicks = vec![[0.0; 3]; self.atoms.len()];
        for _ in 0..steps {
            // Each (step, atom) pair has a number of its own.
            let before = self.step * self.atoms.len() as u64;
            let ids: Vec<u64> = self.atoms.iter().map(|atom| before + atom.id).collect();
            Devices::default().gather(&noise, &ids, 3, kicks.as_flattened_mut())?;
            for (atom, kick) in self.atoms.iter_mut().zip(&kicks) {
                for ((x, v), kick) in atom.position.iter_mut().zip(&mut atom.velocity).zip(kick) {
                    *v = DAMPING * (*v - TIME_STEP * *x) + kick;
                    *x += TIME_STEP * *v;
                }
            }
            self.step += 1;
        }
        Ok(())
    }

    fn temperature(&self) -> Result<f64> {
        let squares: Sum = self.atoms.iter().flat_map(|atom| atom.velocity).map(|v| v * v).sum();
        Ok(squares.value()? / squares.terms() as f64)
    }
}

fn main() -> Result<()> {
    let mut system = System::at_rest(10_000);
    for _ in 0..5 {
        system.run(20)?;
        println!("step {}: temperature {}", system.step, system.temperature()?);
    }
    Ok(())
}

#[test]
fn the_trajectory_survives_a_shuffle_and_a_restart() -> Result<(), Box<dyn std::error::Error>> {
    use rand::seq::SliceRandom;

    let mut unbroken = System::at_rest(2000);
    unbroken.run(200)?;
    assert!((unbroken.temperature()? - TEMPERATURE).abs() < 0.1);

    let mut broken = System::at_rest(2000);
    broken.run(77)?;
    broken.atoms.shuffle(&mut Pcg64Dxsm::seed_from_u64(7));
    let checkpoint = serde_json::to_string(&broken)?;
    let mut restarted: System = serde_json::from_str(&checkpoint)?;
    restarted.run(123)?;
    assert_eq!(restarted.temperature()?, unbroken.temperature()?);
    restarted.atoms.sort_by_key(|atom| atom.id);
    assert_eq!(restarted, unbroken);
    Ok(())
}

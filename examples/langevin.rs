//! Atoms in a harmonic well, held at a temperature by a Langevin thermostat.
//!
//! An atom's noise depends only on the step and its id. So its trajectory survives any reordering
//! of the atoms, and their coming and going, and a checkpoint needs no generator state.
//!
//! `cargo run --release --example langevin`

use parlcg::{Devices, Items, Key, Normal, Result, Sum};
use serde::{Deserialize, Serialize};

const TEMPERATURE: f64 = 1.5;
const TIME_STEP: f64 = 0.05;
/// The share of a velocity that friction leaves after a step.
const DAMPING: f64 = 0.95;

#[derive(Serialize, Deserialize)]
struct Atom {
    id: u64,
    position: [f64; 3],
    velocity: [f64; 3],
}

impl Atom {
    fn at_rest(id: u64) -> Self {
        Self { id, position: [0.0; 3], velocity: [0.0; 3] }
    }
}

#[derive(Serialize, Deserialize)]
struct System {
    step: u64,
    atoms: Vec<Atom>,
}

impl System {
    fn at_rest(atoms: u64) -> Self {
        Self { step: 0, atoms: (0..atoms).map(Atom::at_rest).collect() }
    }

    fn run(&mut self, steps: u64) -> Result<()> {
        let kick = Normal::new(0.0, (TEMPERATURE * (1.0 - DAMPING * DAMPING)).sqrt())?;
        let thermostat = Key::new(42).child("thermostat");
        let ids: Vec<u64> = self.atoms.iter().map(|atom| atom.id).collect();
        let mut kicks = vec![[0.0; 3]; self.atoms.len()];
        for _ in 0..steps {
            let mut items = Items::new(thermostat.child(self.step), &ids);
            Devices::default().draw(&mut items, &kick, kicks.as_flattened_mut())?;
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

#[cfg(test)]
mod tests {
    use parlcg::Pcg64Dxsm;
    use parlcg::prelude::*;
    use rand::seq::SliceRandom;

    use super::*;

    type Outcome = Result<(), Box<dyn std::error::Error>>;

    /// Runs 2000 atoms for 77 steps, restarts them shuffled and changed, and runs 123 more.
    fn restarted(
        change: impl FnOnce(&mut Vec<Atom>),
    ) -> Result<System, Box<dyn std::error::Error>> {
        let mut system = System::at_rest(2000);
        system.run(77)?;
        let mut system: System = serde_json::from_str(&serde_json::to_string(&system)?)?;
        change(&mut system.atoms);
        system.atoms.shuffle(&mut Pcg64Dxsm::seed_from_u64(7));
        system.run(123)?;
        Ok(system)
    }

    fn bits(atom: &Atom) -> [[u64; 3]; 2] {
        [atom.position, atom.velocity].map(|it| it.map(f64::to_bits))
    }

    #[test]
    fn a_shuffle_and_a_restart_leave_the_temperature_as_it_was() -> Outcome {
        let mut unbroken = System::at_rest(2000);
        unbroken.run(200)?;
        assert!((unbroken.temperature()? - TEMPERATURE).abs() < 0.1);
        assert_eq!(restarted(|_| ())?.temperature()?, unbroken.temperature()?);
        Ok(())
    }

    #[test]
    fn atoms_keep_their_bits_after_a_restart_with_another_order_and_number() -> Outcome {
        let mut unbroken = System::at_rest(2000);
        unbroken.run(200)?;
        for (added, total) in [(0, 1500), (1000, 2500)] {
            let system = restarted(|atoms| {
                atoms.retain(|atom| atom.id % 4 != 0);
                atoms.extend((2000..2000 + added).map(Atom::at_rest));
            })?;
            let survivors = Vec::from_iter(system.atoms.iter().filter(|atom| atom.id < 2000));
            assert_eq!((survivors.len(), system.atoms.len()), (1500, total));
            for atom in survivors {
                assert_eq!(bits(atom), bits(&unbroken.atoms[atom.id as usize]), "atom {}", atom.id);
            }
        }
        Ok(())
    }
}

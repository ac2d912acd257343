//! Particles that scatter back and forth in a rod until they leave it. Each draws as often as it
//! needs from its own item of a key, and the totals have the same bits for any number of threads.
//!
//! `cargo run --release --example transport`

use parlcg::prelude::*;
use parlcg::{Cpu, Exponential, Key, Pcg64Dxsm, Result, Standard, Sum};

/// In mean free paths.
const LENGTH: f64 = 3.0;

/// The particles that came out at the far end, and the distance that all travelled inside.
type Tally = (u64, Sum);

fn follow(mut rng: Pcg64Dxsm, (transmitted, travelled): &mut Tally) {
    let (mut position, mut direction) = (0.0, 1.0);
    loop {
        let next = position + direction * rng.draw(&Exponential::<f64>::standard());
        *travelled += (next.clamp(0.0, LENGTH) - position).abs();
        if !(0.0..LENGTH).contains(&next) {
            *transmitted += u64::from(next >= LENGTH);
            break;
        }
        position = next;
        direction = if rng.draw(&Standard::<f64>::new()) < 0.5 { 1.0 } else { -1.0 };
    }
}

/// The share that is transmitted, and the mean distance.
fn simulate(cpu: Cpu, particles: u64) -> Result<(f64, f64)> {
    let flights = Key::new(42).child("flights");
    let (transmitted, travelled) =
        cpu.simulate_items(flights, 0..particles, |_, rng, tally| follow(rng, tally))?;
    Ok((transmitted as f64 / particles as f64, travelled.value()? / particles as f64))
}

fn main() -> Result<()> {
    let (transmitted, distance) = simulate(Cpu::new(), 10_000_000)?;
    println!("transmitted {transmitted}, mean distance {distance}");
    Ok(())
}

#[test]
fn every_thread_count_gives_the_same_bits_and_the_known_solution() -> Result<()> {
    let on_threads = |threads| simulate(Cpu::new().with_threads(threads)?, 200_000);
    let on_one @ (transmitted, distance) = on_threads(1)?;
    // The rod model's exact transmission, and the mean-path theorem in one dimension.
    assert!((transmitted - 2.0 / (2.0 + LENGTH)).abs() < 0.005);
    assert!((distance - LENGTH).abs() < 0.04);
    for threads in [2, 3, 16] {
        assert_eq!(on_threads(threads)?, on_one);
    }
    Ok(())
}

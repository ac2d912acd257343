//! π from random points, to the same digits on any devices.
//!
//! It needs one long sequence, so it makes a stream of one item of a key.
//!
//! `cargo run --release --example pi -- 2`

use parlcg::{Devices, Error, Key, Result, Standard, Stream};

/// A `u64` is a point's two coordinates, so no chunk ends in the middle of a point.
fn is_in_circle(point: u64) -> bool {
    let (x, y) = (point >> 32, point & 0xFFFF_FFFF);
    (x * x).checked_add(y * y).is_some()
}

fn estimate(devices: &Devices, points: u128) -> Result<f64> {
    let stream = Stream::new(Key::new(42).child("points").item(0), Standard::<u64>::new());
    let count = |_, chunk: &[u64]| chunk.iter().filter(|&&point| is_in_circle(point)).count();
    let mut inside = 0;
    devices.pipeline(&stream, 0..points, count, |_, _, count| {
        inside += count;
        Ok::<(), Error>(())
    })?;
    Ok(4.0 * inside as f64 / points as f64)
}

fn main() -> Result<()> {
    let devices: Devices = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    println!("π ≈ {} on {devices}", estimate(&devices, 1_000_000_000)?);
    Ok(())
}

#[test]
fn every_device_count_gives_the_same_good_estimate() -> Result<()> {
    let on_one = estimate(&"1".parse()?, 4_000_001)?;
    assert!((on_one - std::f64::consts::PI).abs() < 0.004);
    for devices in ["2", "3", "7"] {
        assert_eq!(estimate(&devices.parse()?, 4_000_001)?, on_one);
    }
    Ok(())
}

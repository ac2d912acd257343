use std::f64::consts::PI;

use parlcg::{Algorithm, AnyGenerator};

use crate::{MMIX, RANDU, lcg, native, seeded};

/// The pixels of the dots in the picture of pairs, and in that of triples.
fn dots(rng: &AnyGenerator) -> [Vec<(f64, f64)>; 2] {
    let svg = native(rng).plot();
    assert!(!svg.contains("NaN") && !svg.contains("inf"));
    let pixel = |dot: &str| {
        let (x, y) = dot.split_once("h0")?.0.split_once(' ')?;
        Some((x.parse().unwrap(), y.parse().unwrap()))
    };
    let paths = svg.lines().filter(|line| line.contains("linecap"));
    let panels: Vec<_> = paths.map(|path| path.split('M').filter_map(pixel).collect()).collect();
    panels.try_into().unwrap()
}

/// The fewest parallel lines that hold all `dots`, counting only lines that the eye can tell apart.
fn lines(dots: &[(f64, f64)]) -> Option<usize> {
    let lines_at = |turn: u32| {
        let (sin, cos) = (f64::from(turn) * PI / 1000.0).sin_cos();
        let mut places: Vec<f64> = dots.iter().map(|(x, y)| x * cos + y * sin).collect();
        places.sort_by(f64::total_cmp);
        let bands: Vec<_> = places.chunk_by(|a, b| b - a < 10.0).collect();
        bands.iter().all(|band| band[band.len() - 1] - band[0] < 2.0).then_some(bands.len())
    };
    (0..1000).filter_map(lines_at).min()
}

#[test]
fn randu_shows_its_fifteen_planes() {
    let [_, triples] = dots(&lcg(RANDU, 1));
    assert_eq!((triples.len(), lines(&triples)), (3000, Some(15)));
}

#[test]
fn a_fine_lattice_is_magnified_until_it_shows() {
    let [pairs, triples] = dots(&lcg(MMIX, 1));
    assert!(pairs.len() > 500 && triples.len() > 500);
    assert!(matches!((lines(&pairs), lines(&triples)), (Some(25..=45), Some(10..=22))));
}

#[test]
fn a_permuted_generator_shows_no_lattice() {
    let [pairs, triples] = dots(&seeded(Algorithm::Pcg64Dxsm));
    assert_eq!((triples.len(), lines(&pairs), lines(&triples)), (3000, None, None));
}

#[test]
fn a_short_cycle_shows_each_of_its_points() {
    assert_eq!(dots(&lcg([137, 187, 256], 0)).map(|dots| dots.len()), [256; 2]);
    assert_eq!(dots(&lcg([0, 1, 2], 0)).map(|dots| dots.len()), [1; 2]);
}

#[test]
fn a_cycle_that_fits_in_the_sample_is_magnified_too() {
    let [pairs, _] = dots(&lcg([1_664_525, 1, 1 << 22], 0));
    assert!(matches!(lines(&pairs), Some(25..=45)));
}

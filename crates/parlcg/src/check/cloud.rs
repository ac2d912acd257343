//! Pairs or triples of successive values, from a window small enough to show their lattice.

use std::array::from_fn;
use std::collections::BTreeSet;

use super::basis::Vector;
use super::count::float;
use super::spectral::Lattice;
use super::usage::Usage;
use crate::{Draw, Pcg64Dxsm, Standard};

/// The most points that are drawn.
const POINTS: usize = 3000;
/// The fewest that make a picture.
const FEWEST_POINTS: f64 = 300.0;

/// A pair has no third coordinate, which is then zero.
pub type Point = [f64; 3];

/// Points in a window, scaled to the unit square or cube.
pub struct Cloud {
    pub points: Vec<Point>,
    /// The side of the window, where the whole range of a value is 1.
    pub side: f64,
    /// The normal of the most widely spaced planes that hold every point, if there are any.
    pub normal: Option<Point>,
    /// Whether the points were worked out from the lattice, because too few values fall here.
    pub computed: bool,
}

impl Cloud {
    /// The tuples of `dimension` values of `sample`, in a window that about `planes` planes cross.
    pub fn new(usage: &Usage, sample: &[u32], dimension: u32, planes: f64) -> Self {
        let lattice = Lattice::of(&usage.start, usage.spacing()).filter(|_| !usage.is_permuted());
        let normals = lattice.map(|lattice| lattice.normals(dimension));
        let normal = normals.as_ref().map(|normals| floats(&normals.shortest()));
        let side = normal.map_or(1.0, |normal| (planes / length(normal)).min(1.0));

        let period = float(&usage.period_in_values());
        let is_whole_cycle = period <= sample.len() as f64;
        let is_enough = sample.len() as f64 * side.powi(dimension as i32) >= POINTS as f64;
        let Some(normals) = normals.filter(|_| !is_whole_cycle && !is_enough) else {
            // A cycle may fill so little of its lattice that the window has to widen.
            let side = (FEWEST_POINTS / period).powf(f64::from(dimension).recip()).clamp(side, 1.0);
            let scaled = |tuple: &[u32]| {
                from_fn(|i| tuple.get(i).map_or(0.0, |&x| f64::from(x) / 2f64.powi(32) / side))
            };
            let points = visible(sample.windows(dimension as usize).map(scaled));
            return Self { points, side, normal, computed: false };
        };
        let row = |i: usize| normals.rows().get(i).map(|row| floats(row).map(|x| x * side));
        let points = lattice_points(from_fn(|i| row(i).unwrap_or([0.0, 0.0, 1.0])));
        Self { points, side, normal, computed: true }
    }
}

/// Points p whose product with each of `normals` is whole, found by snapping random points to them.
fn lattice_points(normals: [Point; 3]) -> Vec<Point> {
    let edges: [Point; 3] = from_fn(|i| {
        let edge = cross(normals[(i + 1) % 3], normals[(i + 2) % 3]);
        edge.map(|x| x / dot(edge, normals[i]))
    });
    let mut rng = Pcg64Dxsm::new(0, 0);
    let snapped = |_| {
        let point = from_fn(|_| rng.draw(&Standard::<f64>::new()));
        let counts = normals.map(|normal| dot(normal, point).round());
        from_fn(|axis| dot(counts, edges.map(|edge| edge[axis])))
    };
    visible((0..20 * POINTS).map(snapped))
}

/// The first distinct points that lie in the window.
fn visible(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut seen = BTreeSet::new();
    let inside = points.filter(|point| point.iter().all(|x| (0.0..1.0).contains(x)));
    inside.filter(|point| seen.insert(point.map(f64::to_bits))).take(POINTS).collect()
}

fn floats(vector: &Vector) -> Point {
    from_fn(|i| vector.get(i).map_or(0.0, float))
}

pub fn dot(a: Point, b: Point) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

pub fn cross(a: Point, b: Point) -> Point {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

pub fn length(a: Point) -> f64 {
    dot(a, a).sqrt()
}

//! Reduced bases and shortest vectors of integer lattices.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::count::float;

pub type Vector = Vec<BigInt>;

/// Widens the search by far more than the rounding errors that steer it.
const SLACK: f64 = 1.0 + 1e-9;

/// A basis reduced by the algorithm of Lenstra, Lenstra and Lovász, in exact arithmetic.
pub struct Basis {
    rows: Vec<Vector>,
    /// Gram–Schmidt without fractions. Entry (k, k) is the Gram determinant of rows 0 to k, and
    /// entry (k, j) is that of rows 0 to j times the coefficient μ(k, j).
    gram: Vec<Vector>,
}

impl Basis {
    /// Reduces linearly independent `rows`.
    pub fn reduced(rows: Vec<Vector>) -> Self {
        let mut basis = Self { rows, gram: Vec::new() };
        while basis.gram.len() < basis.rows.len() {
            let k = basis.gram.len();
            let coefficients = basis.shorten(k);
            if k > 0 && basis.belongs_earlier(&coefficients) {
                basis.rows.swap(k - 1, k);
                basis.gram.pop();
            } else {
                basis.gram.push(coefficients);
            }
        }
        basis
    }

    pub fn rows(&self) -> &[Vector] {
        &self.rows
    }

    /// A shortest vector other than zero.
    pub fn shortest(&self) -> Vector {
        let mut best = self.rows[0].clone();
        self.search(&mut vec![0; self.rows.len()], self.rows.len(), 0.0, &mut best);
        best
    }

    /// The Gram determinant of the first `count` rows.
    fn determinant(&self, count: usize) -> BigInt {
        count.checked_sub(1).map_or(BigInt::one(), |last| self.gram[last][last].clone())
    }

    /// Subtracts the earlier rows from row `k` as far as that helps, and returns its row of `gram`.
    fn shorten(&mut self, k: usize) -> Vector {
        let mut own = Vector::new();
        for j in 0..=k {
            let other = self.gram.get(j).unwrap_or(&own);
            let entry = (0..j).fold(dot(&self.rows[k], &self.rows[j]), |entry, i| {
                (&self.gram[i][i] * entry - &own[i] * &other[i]) / self.determinant(i)
            });
            own.push(entry);
        }
        let (earlier, rest) = self.rows.split_at_mut(k);
        for j in (0..k).rev() {
            let scale = &self.gram[j][j];
            let nearest = (&own[j] * 2u32 + scale).div_floor(&(scale * 2u32));
            subtract(&mut rest[0], &nearest, &earlier[j]);
            subtract(&mut own, &nearest, &self.gram[j]);
        }
        own
    }

    /// Whether the next row, with these `coefficients`, breaks Lovász's condition for δ = 3/4.
    fn belongs_earlier(&self, coefficients: &[BigInt]) -> bool {
        let k = self.gram.len();
        let if_swapped = &coefficients[k] * self.determinant(k - 1) + coefficients[k - 1].pow(2);
        if_swapped * 4u32 < self.determinant(k).pow(2) * 3u32
    }

    /// Tries every choice of the first `free` weights that could beat `best`, given that the other
    /// weights already contribute `spent` to the squared length. Floats only prune the search.
    fn search(&self, weights: &mut [i64], free: usize, spent: f64, best: &mut Vector) {
        let Some(j) = free.checked_sub(1) else {
            let mut candidate = vec![BigInt::zero(); best.len()];
            for (&weight, row) in weights.iter().zip(&self.rows) {
                subtract(&mut candidate, &weight.into(), row);
            }
            if (BigUint::one()..norm(best)).contains(&norm(&candidate)) {
                *best = candidate;
            }
            return;
        };
        let scale = float(&self.gram[j][j]);
        let height_squared = scale / float(&self.determinant(j));
        let pull = |k: usize| weights[k] as f64 * float(&self.gram[k][j]) / scale;
        let centre = -(free..weights.len()).map(pull).sum::<f64>();
        let reach = ((float(&norm(best)) * SLACK - spent).max(0.0) / height_squared).sqrt();
        for weight in (centre - reach).ceil() as i64..=(centre + reach).floor() as i64 {
            weights[j] = weight;
            let cost = (weight as f64 - centre).powi(2) * height_squared;
            self.search(weights, j, spent + cost, best);
        }
    }
}

/// The squared length.
pub fn norm(vector: &[BigInt]) -> BigUint {
    dot(vector, vector).into_parts().1
}

fn dot(left: &[BigInt], right: &[BigInt]) -> BigInt {
    left.iter().zip(right).map(|(x, y)| x * y).sum()
}

fn subtract(target: &mut [BigInt], times: &BigInt, row: &[BigInt]) {
    target.iter_mut().zip(row).for_each(|(x, y)| *x -= times * y);
}

//! A vector that each step multiplies by a matrix.

use num_bigint::BigInt;

type Vector = Vec<BigInt>;

#[derive(Clone, Debug)]
pub struct Recurrence {
    pub matrix: Vec<Vector>,
    pub modulus: BigInt,
    pub state: Vector,
}

impl Recurrence {
    /// x → a·x + c, with the state (x, 1).
    pub fn scalar(a: BigInt, c: BigInt, modulus: BigInt) -> Self {
        let matrix = vec![vec![a, c], vec![0.into(), 1.into()]];
        Self { matrix, modulus, state: vec![1.into(); 2] }
    }

    /// Each term is a weighted sum of the last three, which are the state, oldest first.
    pub fn of_order_three(weights: [i64; 3], modulus: i64) -> Self {
        let rows = [[0, 1, 0], [0, 0, 1], weights.map(|weight| weight.rem_euclid(modulus))];
        let matrix = rows.map(|row| row.map(BigInt::from).to_vec()).to_vec();
        Self { matrix, modulus: modulus.into(), state: vec![1.into(); 3] }
    }

    pub fn step(&mut self) {
        self.state = self.times(&self.matrix, &self.state);
    }

    pub fn jump(&mut self, steps: &BigInt) {
        let mut power = self.matrix.clone();
        for bit in 0..steps.bits() {
            if steps.bit(bit) {
                self.state = self.times(&power, &self.state);
            }
            let column = |j: usize| power.iter().map(|row| row[j].clone()).collect();
            let columns: Vec<Vector> = (0..power.len()).map(column).collect();
            power = power.iter().map(|row| self.times(&columns, row)).collect();
        }
    }

    fn times(&self, matrix: &[Vector], vector: &Vector) -> Vector {
        let dot = |row: &Vector| row.iter().zip(vector).map(|(a, b)| a * b).sum::<BigInt>();
        matrix.iter().map(|row| dot(row) % &self.modulus).collect()
    }
}

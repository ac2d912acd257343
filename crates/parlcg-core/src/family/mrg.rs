//! L'Ecuyer's MRG32k3a: the difference of two recurrences of order 3, which jump by 3×3 matrices.

use super::{AnyJump, Family, Reading, Sequence};
use crate::arithmetic::{Recurrence, WideCount, Word};
use crate::choice::choice;
use crate::{Lcg, ParameterError, State};

/// Three successive terms of a recurrence, oldest first.
type Triple = [u32; 3];
type Matrix = [Triple; 3];
/// The triples of both recurrences.
pub type MrgState = [Triple; 2];
/// A jump of both recurrences.
pub type Matrices = [Matrix; 2];

const IDENTITY: Matrix = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/// One of the two recurrences.
#[derive(Clone, Copy)]
struct Component {
    modulus: u32,
    /// The weights of a triple's terms in the next term.
    weights: [i32; 3],
}

const P: Component = Component { modulus: 4_294_967_087, weights: [-810_728, 1_403_580, 0] };
const Q: Component = Component { modulus: 4_294_944_443, weights: [-1_370_589, 0, 527_612] };

impl Component {
    /// 2^32 modulo the modulus. It is small, so the high half of a word folds into the low half.
    #[inline(always)]
    fn gap(self) -> u32 {
        self.modulus.wrapping_neg()
    }

    /// The residue of `high`·2^32 + `low` - gap, for parts below 2^34. Callers add the gap for free.
    #[inline(always)]
    fn reduce(self, high: u64, low: u64) -> u32 {
        let gap = self.gap();
        let folded = high * u64::from(gap) + low;
        // With the gap included, this carries exactly when the sum is at least the modulus.
        let (sum, carried) = (folded as u32).overflowing_add((folded >> 32) as u32 * gap);
        if carried { sum } else { sum.wrapping_sub(gap) }
    }

    #[inline(always)]
    fn dot(self, row: Triple, column: Triple) -> u32 {
        let addends = [self.gap().into(), 0, 0];
        let product = |i: usize| u64::from(row[i]) * u64::from(column[i]) + addends[i];
        let (high, low) = (|i| product(i) >> 32, |i| product(i) & 0xFFFF_FFFF);
        self.reduce(high(0) + high(1) + high(2), low(0) + low(1) + low(2))
    }

    #[inline(always)]
    fn apply(self, matrix: &Matrix, triple: Triple) -> Triple {
        [self.dot(matrix[0], triple), self.dot(matrix[1], triple), self.dot(matrix[2], triple)]
    }

    #[inline(always)]
    fn multiply(self, left: &Matrix, [a, b, c]: &Matrix) -> Matrix {
        let columns = [[a[0], b[0], c[0]], [a[1], b[1], c[1]], [a[2], b[2], c[2]]];
        [
            self.apply(&columns, left[0]),
            self.apply(&columns, left[1]),
            self.apply(&columns, left[2]),
        ]
    }

    /// The w for which M³ = w₀ + w₁·M + w₂·M², by Cayley and Hamilton.
    #[inline(always)]
    fn characteristic(self, m: &Matrix) -> Triple {
        let negated = |x: u32| self.dot([x, 0, 0], [self.modulus - 1, 0, 0]);
        let minor = |[top, bottom]: [usize; 2], [left, right]: [usize; 2]| {
            self.dot(
                [m[top][left], negated(m[top][right]), 0],
                [m[bottom][right], m[bottom][left], 0],
            )
        };
        let cofactors = [minor([1, 2], [1, 2]), minor([1, 2], [2, 0]), minor([1, 2], [0, 1])];
        let principal = [cofactors[0], minor([0, 2], [0, 2]), minor([0, 1], [0, 1])];
        let trace = self.dot([m[0][0], m[1][1], m[2][2]], [1; 3]);
        [self.dot(m[0], cofactors), negated(self.dot(principal, [1; 3])), trace]
    }

    /// The triple that follows three which lie a jump apart, given its [`Self::characteristic`].
    #[inline(always)]
    fn extend(self, weights: Triple, [a, b, c]: [Triple; 3]) -> Triple {
        self.apply(&[[a[0], b[0], c[0]], [a[1], b[1], c[1]], [a[2], b[2], c[2]]], weights)
    }

    /// One step, which is cheaper than its matrix because the weights are small.
    #[inline(always)]
    fn step(self, triple: Triple) -> Triple {
        let term = |i: usize| {
            let factor = if self.weights[i] < 0 { self.modulus - triple[i] } else { triple[i] };
            u64::from(self.weights[i].unsigned_abs()) * u64::from(factor)
        };
        let sum = term(0) + term(1) + term(2) + u64::from(self.gap());
        [triple[1], triple[2], self.reduce(sum >> 32, sum & 0xFFFF_FFFF)]
    }

    fn matrix(self) -> Matrix {
        let weight = |weight: i32| i64::from(weight).rem_euclid(self.modulus.into()) as u32;
        [IDENTITY[1], IDENTITY[2], self.weights.map(weight)]
    }

    fn period(self) -> u128 {
        u128::from(self.modulus).pow(3) - 1
    }

    fn import(self, words: [u128; 3]) -> Result<Triple, ParameterError> {
        for word in words {
            ParameterError::check_at_most("a state word", word, u128::from(self.modulus) - 1)?;
        }
        if words == [0; 3] {
            return Err(ParameterError::ZeroTriple);
        }
        Ok(words.map(|word| word as u32))
    }
}

choice! {
    /// How the output z, from 1 to m₁, becomes a word.
    pub enum MrgRule {
        /// z itself.
        Native,
        /// floor(2^32 · z / (m₁ + 1)).
        Scaled,
        /// Two of those, high first.
        ScaledTwice,
        /// The bits of R's `runif`.
        Runif,
    }
}

/// The MRG32k3a recurrences, which have no parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Mrg;

impl Mrg {
    /// The smaller of the two moduli.
    pub(crate) const SMALLER_MODULUS: u32 = Q.modulus;
    /// The moduli of the two recurrences.
    pub const MODULI: [u32; 2] = [P.modulus, Q.modulus];
}

impl Recurrence for Mrg {
    type State = MrgState;
    type Jump = Matrices;

    #[inline(always)]
    fn identity(&self) -> Matrices {
        [IDENTITY; 2]
    }

    fn one_step(&self) -> Matrices {
        [P.matrix(), Q.matrix()]
    }

    #[inline]
    fn compose(&self, first: &Matrices, second: &Matrices) -> Matrices {
        [P.multiply(&second[0], &first[0]), Q.multiply(&second[1], &first[1])]
    }

    #[inline(always)]
    fn apply(&self, jump: &Matrices, [p, q]: MrgState) -> MrgState {
        [P.apply(&jump[0], p), Q.apply(&jump[1], q)]
    }

    #[inline(always)]
    fn step(&self, [p, q]: MrgState) -> MrgState {
        [P.step(p), Q.step(q)]
    }

    /// A jump needs every term of a state. Extending needs only the same term of the last three
    /// states, so the compiler drops a term that is never read, and with it a third of the work.
    #[inline(always)]
    fn march(
        &self,
        (jump, times): (&Matrices, u32),
        terms_read: u32,
        mut a: MrgState,
        mut visit: impl FnMut(MrgState),
    ) -> MrgState {
        if terms_read > 2 {
            return self.march_by_jumps(jump, times, a, visit);
        }
        let (p, q) = (P.characteristic(&jump[0]), Q.characteristic(&jump[1]));
        let extend = |a: MrgState, b: MrgState, c: MrgState| {
            [P.extend(p, [a[0], b[0], c[0]]), Q.extend(q, [a[1], b[1], c[1]])]
        };
        let mut b = self.apply(jump, a);
        let mut c = self.apply(jump, b);
        // Three at a time, the states keep their registers.
        for _ in 0..times / 3 {
            visit(a);
            a = extend(a, b, c);
            visit(b);
            b = extend(b, c, a);
            visit(c);
            c = extend(c, a, b);
        }
        for _ in 0..times % 3 {
            visit(a);
            (a, b) = (b, c);
        }
        a
    }
}

impl Sequence for Mrg {
    #[inline]
    fn erase_jump(jump: Matrices) -> AnyJump {
        AnyJump::Matrices(jump)
    }

    #[inline]
    fn recover_jump(jump: &AnyJump) -> Matrices {
        let AnyJump::Matrices(matrices) = jump else { unreachable!() };
        *matrices
    }

    fn step_back(&self) -> Option<Matrices> {
        let almost_round = |period: u128| self.power(&self.one_step(), period - 1);
        Some([almost_round(P.period())[0], almost_round(Q.period())[1]])
    }

    fn parameters(&self) -> Option<Lcg> {
        None
    }

    fn export(&self, [p, q]: MrgState) -> State {
        State::new([p.map(u128::from), q.map(u128::from)].as_flattened())
    }

    fn import(&self, words: &[u128]) -> Result<MrgState, ParameterError> {
        let [a, b, c, d, e, f] = State::expect(words)?;
        Ok([P.import([a, b, c])?, Q.import([d, e, f])?])
    }

    fn state_from_bytes(&self, bytes: &[u8]) -> MrgState {
        let words: [u32; 6] = rand_core::utils::read_words(bytes);
        let [a, b, c, d, e, f] = words.map(|word| 1 + word % (Self::SMALLER_MODULUS - 1));
        [[a, b, c], [d, e, f]]
    }

    fn period_bound(&self, _state: MrgState) -> WideCount {
        WideCount::product(P.period() / 2, Q.period())
    }
}

impl Family for Mrg {
    const NAME: &'static str = "mrg";
    type Recurrence = Self;
    type Rule = MrgRule;

    #[inline(always)]
    fn recurrence(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn word<W: Word>(&self, reading: Reading<MrgRule>, mut next: impl FnMut() -> MrgState) -> W {
        let z = output(next());
        match reading.rule {
            MrgRule::Native => W::from_low(z),
            MrgRule::Scaled => W::from_low(scaled(z)),
            MrgRule::ScaledTwice => W::from_low(scaled(z) << 32 | scaled(output(next()))),
            MrgRule::Runif => {
                // R multiplies by the rounded reciprocal; dividing often changes the last bit.
                const RECIPROCAL: f64 = 1.0 / (P.modulus + 1) as f64;
                W::from_low((f64::from(z) * RECIPROCAL).to_bits())
            }
        }
    }
}

/// z, from the oldest terms: a state that a jump arrives at then holds three outputs already.
#[inline(always)]
fn output([[p, ..], [q, ..]]: MrgState) -> u32 {
    if p > q { p - q } else { p.wrapping_sub(q).wrapping_add(P.modulus) }
}

/// floor(2^32 · z / (m₁ + 1)), which is z and a little more.
#[inline(always)]
fn scaled(z: u32) -> u64 {
    const RANGE: u128 = P.modulus as u128 + 1;
    // Rounding this up errs by under 2^-32 in all, and no quotient is that close below a whole one.
    const MORE: u64 = (((1 << 32) - RANGE) << 64).div_ceil(RANGE) as u64;
    let times_z = |half: u32| u64::from(half) * u64::from(z);
    let more = (times_z((MORE >> 32) as u32) + (times_z(MORE as u32) >> 32)) >> 32;
    (z + more as u32).into()
}

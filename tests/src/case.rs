//! The streams under test, and what the reference says of them.

use std::fmt;

use num_bigint::BigInt;
use parlcg::ValueType::{F32, F64, I32, I64, U32, U64};
use parlcg::{Law, Stream, Value, ValueType};

use crate::Subject;
use crate::reference::{self, Generator, Precision};

/// A generator, a type and a distribution.
#[derive(Clone, Debug)]
pub struct Case {
    /// The generator.
    pub subject: Subject,
    /// The type.
    pub value_type: ValueType,
    /// The distribution.
    pub law: Law,
}

/// Evaluates `$body` with the stream of a [`Case`], whatever its type.
#[macro_export]
macro_rules! with_stream {
    ($case:expr, $stream:ident => $body:expr) => {
        parlcg::with_value_type!($case.value_type, T => {
            let $stream = $case.stream::<T>();
            $body
        })
    };
}

impl Subject {
    /// The stream of this type and distribution.
    pub fn case(&self, value_type: ValueType, law: Law) -> Case {
        Case { subject: self.clone(), value_type, law }
    }

    /// The stream of native outputs.
    pub fn native(&self) -> Case {
        self.case(self.rng.native_type(), Law::Native)
    }

    /// A stream for every type and distribution.
    pub fn cases(&self) -> Vec<Case> {
        let standard = [U32, U64, I32, I64, F32, F64].map(|it| (it, Law::Standard));
        let integers = [
            (U32, Law::Integers(10, 4_000_000_007)),
            (U64, Law::Integers(5, 1 << 64)),
            (I32, Law::Integers(-1_000, 1 << 31)),
            (I64, Law::Integers(-10i128.pow(18), 10i128.pow(17) + 3)),
        ];
        let floats = [
            Law::Floats(-1.5, 2.7),
            Law::Normal(0.0, 1.0),
            Law::Normal(170.0, 9.3),
            Law::ExponentialRate(0.3),
        ];
        let floats = floats.into_iter().flat_map(|law| [(F32, law), (F64, law)]);
        let others = standard.into_iter().chain(integers).chain(floats);
        [self.native()].into_iter().chain(others.map(|(it, law)| self.case(it, law))).collect()
    }
}

impl Case {
    /// Every generator with every type and distribution.
    pub fn all() -> impl Iterator<Item = Self> {
        Subject::all().into_iter().flat_map(|subject| subject.cases())
    }

    /// A few streams that between them have every family, type and kind of distribution.
    pub fn sample() -> Vec<Self> {
        let [pcg, java, minstd, mrg, large] = Subject::of_each_family().try_into().unwrap();
        vec![
            pcg.case(U32, Law::Standard),
            pcg.case(F32, Law::Normal(0.0, 1.0)),
            pcg.case(F64, Law::Normal(-3.0, 0.7)),
            java.case(F64, Law::Standard),
            java.case(I32, Law::Integers(-3, 4)),
            minstd.case(F32, Law::ExponentialRate(2.5)),
            minstd.case(I64, Law::Integers(-1 << 62, 1 << 61)),
            mrg.case(F64, Law::Floats(-1.5, 2.7)),
            large.case(U64, Law::Standard),
            Subject::binary(0xDA94_2042_E4DD_58B5, 1, 128, 7).native(),
        ]
    }

    /// parlcg's stream. [`with_stream!`] chooses `T`.
    pub fn stream<T: Value>(&self) -> Stream<T> {
        assert_eq!(T::TYPE, self.value_type);
        Stream::from_law(self.subject.rng.clone(), self.law).unwrap()
    }

    /// The bits of the reference's values, from index `first` on.
    pub fn expected(&self, first: impl Into<BigInt>, count: usize) -> Vec<u128> {
        // By pairs, because a value may take half a step.
        let (first, mut generator) = (first.into(), self.subject.reference.clone());
        generator.jump(&(&first / 2 * self.steps_per_pair()));
        if first.bit(0) {
            self.draw(&mut generator);
        }
        (0..count).map(|_| self.draw(&mut generator)).collect()
    }

    /// The steps that the reference takes for two values.
    pub fn steps_per_pair(&self) -> u64 {
        let mut generator = self.subject.reference.clone();
        self.draw(&mut generator);
        self.draw(&mut generator);
        generator.steps_taken - self.subject.reference.steps_taken
    }

    fn draw(&self, generator: &mut Generator) -> u128 {
        match (self.law, self.value_type) {
            (Law::Native, _) => generator.native(),
            (_, F32) => self.draw_float::<f32>(generator).bits(),
            (_, F64) => self.draw_float::<f64>(generator).bits(),
            (Law::Integers(low, high), it) => generator.between(low, high, 8 * it.size() as u32),
            (_, U32 | I32) => generator.u32().into(),
            _ => generator.u64().into(),
        }
    }

    fn draw_float<F: Precision>(&self, generator: &mut Generator) -> F {
        let narrow = |x: f64| F::from(x).unwrap();
        let exponential = |generator| reference::exponential::<F>(F::word(generator));
        match self.law {
            Law::Floats(low, high) => {
                let (low, high) = (narrow(low), narrow(high));
                let x = low + (high - low) * F::unit(generator);
                if x < high.below() { x } else { high.below() }
            }
            Law::Normal(mean, sd) => {
                narrow(mean) + narrow(sd) * reference::normal(F::word(generator))
            }
            Law::ExponentialRate(rate) => exponential(generator) * (F::one() / narrow(rate)),
            Law::ExponentialScale(scale) => exponential(generator) * narrow(scale),
            _ => F::unit(generator),
        }
    }
}

/// The generator, type and distribution, much as `lcg-gen` takes them.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, value_type) = (self.subject.name(), self.value_type);
        match self.law {
            Law::Native => write!(f, "{name} native -"),
            Law::Standard => write!(f, "{name} {value_type} -"),
            Law::Floats(low, high) => write!(f, "{name} {value_type} uniform:{low},{high}"),
            Law::Integers(low, high) => write!(f, "{name} {value_type} uniform:{low},{high}"),
            Law::Normal(mean, sd) => write!(f, "{name} {value_type} normal:{mean},{sd}"),
            Law::ExponentialRate(rate) => write!(f, "{name} {value_type} exponential:{rate}"),
            other => write!(f, "{name} {value_type} {other:?}"),
        }
    }
}

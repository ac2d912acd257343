//! Attempts in vector lanes, against the samplers' own code, which is the definition.

use parlcg::internal::{Drawer, mapping_of, with_value_type};
use parlcg::prelude::*;
use parlcg::{
    AnyDistribution, AnyStream, Cpu, Devices, Parameter, Pcg64Dxsm, PerValue, Simd, Value,
    ValueType, Varying,
};

/// Each takes every way through its methods: the ends of their ranges, and both sides of each choice.
const SHAPES: [f64; 12] = [1e-30, 1e-3, 0.01, 0.12, 0.13, 0.5, 0.999, 1.0, 1.001, 2.0, 30.0, 1e15];
const MEANS: [f64; 9] = [0.0, 1e-300, 0.01, 4.0, 15.999, 16.0, 40.0, 1e4, 1e9];
const TRIALS: [f64; 7] = [0.0, 1.0, 20.0, 31.0, 32.0, 1000.0, 2e9];
const CHANCES: [f64; 6] = [0.0, 1e-9, 0.3, 0.5, 0.99, 1.0];
const LOWS: [f64; 5] = [f64::NEG_INFINITY, -3.0, -0.3, 0.0, 0.2];
const HIGHS: [f64; 3] = [0.4, 2.0, f64::INFINITY];
const FLOATS: [ValueType; 2] = [ValueType::F64, ValueType::F32];
const COUNTS: [ValueType; 2] = [ValueType::I64, ValueType::U32];

/// A name, its types, and the values of each parameter.
type Grid = (&'static str, [ValueType; 2], &'static [&'static [f64]]);

const GRIDS: [Grid; 7] = [
    ("gamma", FLOATS, &[&SHAPES, &[0.0, 3.0]]),
    ("chisquare", FLOATS, &[&SHAPES]),
    ("t", FLOATS, &[&SHAPES]),
    ("beta", FLOATS, &[&SHAPES, &SHAPES]),
    ("truncated-normal", FLOATS, &[&LOWS, &HIGHS, &[0.0, -9.0], &[1.0]]),
    ("poisson", COUNTS, &[&MEANS]),
    ("binomial", COUNTS, &[&TRIALS, &CHANCES]),
];

fn points(grid: &[&[f64]]) -> Vec<Vec<f64>> {
    grid.iter().fold(vec![vec![]], |points, axis| {
        points
            .iter()
            .flat_map(|point| axis.iter().map(move |&it| [point, &[it][..]].concat()))
            .collect()
    })
}

fn distribution(name: &str, point: &[f64]) -> AnyDistribution {
    let parameter = |(at, &it): (usize, &f64)| match (name, at) {
        ("binomial", 0) => Parameter::from(it as u64),
        _ => it.into(),
    };
    AnyDistribution::new(name, point.iter().enumerate().map(parameter)).unwrap()
}

fn cpus() -> impl Iterator<Item = Cpu> {
    Simd::available().map(|it| Cpu::new().with_threads(1).unwrap().with_simd(it).unwrap())
}

/// The next values of `rng`, one at a time.
fn assert_drawn<T: Value>(values: &[T], rng: &mut Pcg64Dxsm, distribution: &AnyDistribution) {
    let drawer = Drawer::new(mapping_of(distribution, T::TYPE).unwrap()).unwrap();
    for value in values {
        let bits = drawer.draw_bits(rng).to_le_bytes();
        assert_eq!(
            bytemuck::bytes_of(value),
            &bits[..size_of::<T>()],
            "{distribution} in {}",
            T::TYPE
        );
    }
}

#[test]
fn lanes_change_no_value() {
    let rng = Pcg64Dxsm::seed_from_u64(31);
    for (name, types, grid) in GRIDS {
        for (point, value_type) in points(grid).iter().flat_map(|it| types.map(|of| (it, of))) {
            let distribution = distribution(name, point);
            let stream = AnyStream::new(rng.clone(), &distribution, value_type).unwrap();
            with_value_type!(value_type, T => for cpu in cpus() {
                let mut values = [T::default(); 1637];
                cpu.fill(&stream.clone().typed::<T>().unwrap(), 0, &mut values).unwrap();
                assert_drawn(&values, &mut rng.clone(), &distribution);
            });
        }
    }
}

/// About one attempt in 2,000 has a count beyond the table, and is made again.
#[test]
fn nor_does_a_table_of_counts() {
    let rng = Pcg64Dxsm::seed_from_u64(31);
    let poisson = [16.0, 1e3, 5e4].map(|mean| distribution("poisson", &[mean]));
    let binomial = [[32.0, 0.5], [1e4, 0.9]].map(|it| distribution("binomial", &it));
    for distribution in poisson.iter().chain(&binomial) {
        let stream = AnyStream::new(rng.clone(), distribution, ValueType::I64).unwrap();
        for cpu in cpus() {
            let mut values = vec![0i64; 50_001];
            cpu.fill(&stream.clone().typed().unwrap(), 0, &mut values).unwrap();
            assert_drawn(&values, &mut rng.clone(), distribution);
        }
    }
}

#[test]
fn nor_do_they_where_each_value_has_its_own_method() {
    let rng = Pcg64Dxsm::seed_from_u64(31);
    for (name, types, grid) in GRIDS {
        let (points, mut picker) = (points(grid), Pcg64Dxsm::seed_from_u64(1));
        // First some blocks of one point, and then all of them mixed.
        let pick = |at: usize| {
            &points[if at < 2000 { at / 700 } else { picker.next_u32() as usize } % points.len()]
        };
        let picked = Vec::from_iter((0..9301).map(pick));
        let columns = Vec::from_iter(
            (0..grid.len()).map(|at| Vec::from_iter(picked.iter().map(|it| it[at]))),
        );
        let trials = Vec::from_iter(columns[0].iter().map(|&it| it as u64));
        let column = |at: usize| match (name, at) {
            ("binomial", 0) => PerValue::from(&trials),
            _ => PerValue::from(&columns[at]),
        };
        let varying = Varying::new(name, (0..grid.len()).map(column)).unwrap();
        for (value_type, cpu) in cpus().flat_map(|cpu| types.map(|of| (of, cpu))) {
            with_value_type!(value_type, T => {
                let (mut values, mut rng) = (vec![T::default(); picked.len()], rng.clone());
                Devices::from(cpu).fill_varying(rng.clone(), 0, &varying, &mut values).unwrap();
                for (value, point) in values.chunks(1).zip(&picked) {
                    assert_drawn(value, &mut rng, &distribution(name, point));
                }
            });
        }
    }
}

//! The rate of each distribution, on one core and on a GPU.

use std::hint::black_box;

use anyhow::Result;
use parlcg::ValueType::{F32, F64, I64, U32};
use parlcg::internal::with_value_type;
use parlcg::prelude::*;
use parlcg::{
    AnyDistribution, AnyStream, Cpu, Devices, Gpu, Parameter, Pcg64Dxsm, PerValue, Simd, Standard,
    Stream, Value, ValueType, Varying,
};

use crate::gpu::curand::Output;
use crate::gpu::distributions::Fills;
use crate::report::{Report, Table};
use crate::timing::seconds;

const CPU_VALUES: usize = 1 << 18;

/// A type and a distribution, and the same in cuRAND if it has it.
type Row = (ValueType, AnyDistribution, Option<Output>);

fn rows() -> Result<Vec<Row>> {
    let reals = |name, numbers: &[f64]| AnyDistribution::new(name, numbers.to_vec());
    let binomial =
        |n: u64, p: f64| AnyDistribution::new("binomial", [Parameter::from(n), p.into()]);
    Ok(vec![
        (F64, reals("lognormal", &[])?, Some(Output::LogNormalF64)),
        (F32, reals("lognormal", &[])?, Some(Output::LogNormalF32)),
        (F64, reals("gamma", &[2.5])?, None),
        (F32, reals("gamma", &[2.5])?, None),
        (F64, reals("gamma", &[1.0])?, None),
        (F64, reals("gamma", &[0.5])?, None),
        (F64, reals("beta", &[2.5, 5.0])?, None),
        (F64, reals("beta", &[0.5, 0.5])?, None),
        (F64, reals("chisquare", &[5.0])?, None),
        (F64, reals("t", &[5.0])?, None),
        (F64, reals("weibull", &[1.5])?, None),
        (F64, reals("truncated-normal", &[-1.0, 2.0])?, None),
        (F64, reals("truncated-normal", &[6.0, f64::INFINITY])?, None),
        (I64, reals("bernoulli", &[0.3])?, None),
        (I64, binomial(20, 0.3)?, None),
        (I64, binomial(1000, 0.3)?, None),
        (I64, reals("poisson", &[4.0])?, None),
        (I64, reals("poisson", &[15.9])?, None),
        (I64, reals("poisson", &[16.0])?, None),
        (I64, reals("poisson", &[1000.0])?, None),
        (U32, reals("poisson", &[4.0])?, Some(Output::Poisson(4.0))),
        (U32, reals("poisson", &[1000.0])?, Some(Output::Poisson(1000.0))),
        (I64, reals("geometric", &[0.1])?, None),
        (I64, reals("categorical", &Vec::from_iter((1..=1000).map(f64::from)))?, None),
        (I64, AnyDistribution::new("permutation", [1 << 27])?, None),
    ])
}

pub fn run(report: &Report) -> Result<()> {
    let cpu = Cpu::new().with_threads(1)?;
    let cpu = cpu.with_simd(Simd::Avx2).unwrap_or(cpu);
    let fills = (Gpu::count()? > 0).then(Fills::new).transpose()?;
    let cell = |rate: Option<f64>| rate.map(|it| format!("{:.0}", it / 1e9)).unwrap_or_default();

    let mut table = Table::new(&["Values", "One core, ns", "GPU, 10^9/s", "cuRAND's best, 10^9/s"]);
    for (value_type, distribution, peer) in rows()? {
        let stream = AnyStream::new(Pcg64Dxsm::seed_from_u64(1), &distribution, value_type)?;
        let (nanoseconds, ours) = with_value_type!(value_type, T => {
            let stream = stream.typed::<T>()?;
            (nanoseconds(&cpu, &stream)?, fills.as_ref().map(|it| it.rate(&stream)).transpose()?)
        });
        let theirs = fills.as_ref().zip(peer).map(|(it, peer)| it.curand_rate(peer, value_type));
        let cells = [format!("{nanoseconds:.1}"), cell(ours), cell(theirs.transpose()?)];
        let text = distribution.to_string();
        let text = if text.len() > 50 { "categorical:1,2,...,1000" } else { &text };
        table.row(&format!("`{text}` {value_type}"), cells);
    }
    for (label, nanoseconds) in with_arrays(cpu)? {
        table.row(label, [format!("{nanoseconds:.1}"), String::new(), String::new()]);
    }
    let gpu = fills.map(|it| format!(", and an {}", it.gpu_name())).unwrap_or_default();
    let caption = format!("On one core of {} with {}{gpu}.", crate::cpu::model(), cpu.simd());
    report.table("distributions", &caption, &table)
}

fn with_arrays(cpu: Cpu) -> Result<[(&'static str, f64); 3]> {
    fn time<T: Value>(cpu: Cpu, varying: &Varying) -> Result<f64> {
        let (devices, mut values) = (Devices::from(cpu), vec![T::default(); CPU_VALUES]);
        let rng = Pcg64Dxsm::seed_from_u64(1);
        let time = seconds(|| Ok(devices.fill_varying(rng.clone(), 0, varying, &mut values)?))?;
        Ok(time * 1e9 / CPU_VALUES as f64)
    }
    let mut rng = Pcg64Dxsm::seed_from_u64(2);
    let mut array = |of: fn(f64) -> f64| {
        Vec::from_iter((0..CPU_VALUES).map(|_| of(rng.draw(&Standard::new()))))
    };
    let (shapes, means, chances) =
        (array(|u| 0.2 + 8.8 * u), array(|u| (10.0 * u - 3.0).exp()), array(|u| u));
    let trials = Vec::from_iter(array(|u| 1.0 + 299.0 * u).iter().map(|&it| it as u64));
    let binomial = Varying::new("binomial", [PerValue::from(&trials), (&chances).into()])?;
    Ok([
        (
            "`gamma` f64, of shapes from 0.2 to 9",
            time::<f64>(cpu, &Varying::new("gamma", [&shapes])?)?,
        ),
        (
            "`poisson` i64, of means from e^-3 to e^7",
            time::<i64>(cpu, &Varying::new("poisson", [&means])?)?,
        ),
        ("`binomial` i64, of up to 300 trials and any chance", time::<i64>(cpu, &binomial)?),
    ])
}

fn nanoseconds<T: Value>(cpu: &Cpu, stream: &Stream<T>) -> Result<f64> {
    let mut values = vec![T::default(); CPU_VALUES];
    let time = seconds(|| Ok(cpu.fill(stream, 0, black_box(&mut values))?))?;
    Ok(time * 1e9 / CPU_VALUES as f64)
}

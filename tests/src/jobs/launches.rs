//! Calls so long that a GPU takes another kernel for them, or with a watchdog several launches.

use parlcg::{Devices, Gpu, Items, Key, Normal, ValueType, Varying};

use super::FAR;
use crate::{Case, Example, Subject, assert_refused, assert_same, serial, with_stream};

/// Fills of `cases` that are long enough to defer the values whose first attempts fail, and end
/// within a warp.
pub fn deferred_values_are_right(gpu: &Gpu, cases: impl IntoIterator<Item = Case>) {
    const COUNT: usize = (1 << 20) + 45;
    let cases = cases.into_iter().filter(|it| it.example.sampler(it.value_type).profile().rejects);
    let check = |case: Case| {
        with_stream!(case, stream => {
            let mut out = gpu.alloc(COUNT).unwrap();
            gpu.fill(&stream, FAR, &mut out).unwrap();
            assert_same(&out.to_vec().unwrap(), &serial(&stream, FAR, COUNT), &case);
        })
    };
    assert!(cases.map(check).count() > 0);
}

/// Each call makes about `count` values in the GPU's memory, and is held to the CPU's.
pub fn long_calls_are_right(gpu: &Gpu, count: usize) {
    const WIDTH: usize = 3;
    let (rows, cpu) = (count / WIDTH, Devices::from(parlcg::Cpu::new()));
    let (key, normal) = (Key::new(1), Normal::<f64>::standard());
    let stream =
        Subject::named("pcg64dxsm", 1).case(ValueType::F64, Example::standard()).stream::<f64>();
    let (mut out, mut expected) = (gpu.alloc(rows * WIDTH).unwrap(), vec![0.0; rows * WIDTH]);

    gpu.fill(&stream, 5, &mut out).unwrap();
    let values = serial(&stream, 5, out.len());
    assert_same(&out.to_vec().unwrap(), &values, "a fill");
    let [found, right] = [gpu.exact_sum(&out).unwrap(), values.into_iter().sum()];
    assert_eq!(found.value(), right.value());

    let ids = Vec::from_iter((0..rows as u64).map(|it| it * it));
    let listed = gpu.upload(&ids).unwrap();
    gpu.gather(&stream, &listed, WIDTH, &mut out).unwrap();
    cpu.gather(&stream, &ids, WIDTH, &mut expected).unwrap();
    assert_same(&out.to_vec().unwrap(), &expected, "a gather");

    let range = || Items::new(key, 7..7 + rows as u64);
    for (mut theirs, mut ours) in
        [(Items::new(key, &listed), Items::new(key, &ids)), (range(), range())]
    {
        gpu.draw(&mut theirs, &normal, &mut out).unwrap();
        cpu.draw(&mut ours, &normal, &mut expected).unwrap();
        assert_same(&out.to_vec().unwrap(), &expected, "draws");
    }

    let mut scales = Vec::from_iter((1..=out.len()).map(|it| it as f64));
    let exponential = Varying::new("exponential", [&scales]).unwrap();
    gpu.fill_varying(key.item(0), 0, &exponential, &mut out).unwrap();
    cpu.fill_varying(key.item(0), 0, &exponential, &mut expected).unwrap();
    assert_same(&out.to_vec().unwrap(), &expected, "values with parameters of their own");
    let late = scales.len() - 2;
    scales[late] = -1.0;
    let exponential = Varying::new("exponential", [&scales]).unwrap();
    let refused = gpu.fill_varying(key.item(0), 0, &exponential, &mut out);
    assert_refused(refused, &format!("at index {late}, "));

    for (terms, sums) in [(1000, count / 1000), (1 << 21, 2)] {
        let (mut out, mut expected) = (gpu.alloc(sums).unwrap(), vec![0.0; sums]);
        gpu.sums(&stream, 5, terms, &mut out).unwrap();
        cpu.sums(&stream, 5, terms, &mut expected).unwrap();
        assert_same(&out.to_vec().unwrap(), &expected, format_args!("sums of {terms}"));
    }
}

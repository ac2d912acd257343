//! Tables of weights that are made on a GPU, as they are for Python's arrays there.
#![allow(unsafe_code, reason = "the call under test takes addresses")]

use parlcg::internal::{Array, Element, GpuWork};
use parlcg::prelude::*;
use parlcg::{Gpu, Normal, Pcg64Dxsm, Standard, ValueType, Weights};

use crate::assert_same;

/// The host's table, whose sums are added in order, shows each bit of them.
pub fn a_gpus_table_of_weights_is_the_hosts(gpu: &Gpu, count: usize) {
    type Weight = fn(usize, &mut Pcg64Dxsm) -> f64;
    let kinds: [(&str, Weight); 6] = [
        ("uniform", |_, rng| rng.draw(&Standard::new())),
        ("equal", |_, _| 0.1),
        ("of any size", |_, rng| (40.0 * rng.draw(&Normal::<f64>::standard())).exp()),
        ("rising", |at, _| ((at % 700_000) as f64 * 1e-3 - 744.0).exp()),
        ("mostly 0", |at, _| if at % 50_000 == 49_999 { 0.3 } else { 0.0 }),
        // After the first, half of these are ties, and the sum creeps up to a power of two.
        ("ties", |at, rng| match at {
            0 => 1.0,
            1 => 1.0 - 2f64.powi(-34),
            _ => f64::from(rng.next_u32() % 4) * 2f64.powi(-53),
        }),
    ];
    for (kind, weight) in kinds {
        let mut rng = Pcg64Dxsm::seed_from_u64(3);
        let weights = Vec::from_iter((0..count).map(|at| weight(at, &mut rng)));
        let expected = Weights::new(&weights).unwrap();
        let len = expected.table().len();
        let (given, table) = (gpu.upload(&weights).unwrap(), gpu.upload(&vec![0u64; len]).unwrap());
        // SAFETY: both buffers are ready, have those lengths, and outlast the work.
        unsafe {
            let work = GpuWork::new(gpu, std::ptr::null_mut(), None);
            let array = Array::on_gpu(Element::F64, count, &[], given.address()).unwrap();
            assert!(
                work.weighted(&array, (table.address(), len), ValueType::I64).unwrap().is_some()
            );
            work.wait().unwrap();
        }
        assert_same(&table.to_vec().unwrap(), expected.table(), kind);
    }
}

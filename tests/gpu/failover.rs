//! Taking all of a GPU's memory and then ruining its context would fail the other tests, so this is
//! a program of its own: `cargo test -p parlcg-tests --test gpu-failover -- --ignored`.
#![allow(unsafe_code)]

use std::sync::mpsc;

use parlcg::{Cpu, Devices, Gpu, Normal, Pcg64Dxsm, Stream, prelude::*};
use parlcg_tests::assert_refused;

const TRAP: &str = ".version 7.0\n.target sm_70\n.address_size 64\n.entry trap() { trap; }";

/// What several kinds of job give.
fn results(devices: &Devices) -> parlcg::Result<impl PartialEq + use<>> {
    const COUNT: u128 = 10_000_000;
    let normals = Stream::new(Pcg64Dxsm::seed_from_u64(1), Normal::<f64>::standard());
    let (mut filled, mut chunks, mut sums) =
        (vec![0.0; COUNT as usize], Vec::<f64>::new(), [0.0; 9]);
    devices.fill(&normals, 0, &mut filled)?;
    devices.for_each_chunk(&normals, 0..COUNT, |_, chunk| chunks.extend(chunk))?;
    devices.sums(&normals, 0, 1_000_000, &mut sums)?;
    Ok((
        filled,
        chunks,
        sums,
        devices.checksum(&normals, 0..COUNT)?,
        devices.stats(&normals, 0..COUNT)?,
    ))
}

#[test]
#[ignore = "needs a GPU"]
fn jobs_outlast_a_gpu_that_is_full_and_then_dead() {
    let (gpu, named) = (Gpu::open(0).unwrap(), "cuda:0".parse::<Devices>().unwrap());
    let expected = results(&Cpu::new().into()).unwrap();
    let assert_survives = |cause: &str| {
        assert_refused(results(&named), cause);
        let (warn, warnings) = mpsc::channel();
        let lenient = named.clone().with_failover(true);
        let lenient = lenient.on_warning(move |it| warn.send(it.to_owned()).unwrap());
        assert!(results(&lenient).unwrap() == expected);
        let [warning] = &Vec::from_iter(warnings.try_iter())[..] else { panic!("not one warning") };
        assert!(warning.starts_with("cuda:0: ") && warning.contains(cause), "{warning}");
    };

    let mut hoard = Vec::new();
    for bytes in [1 << 30, 1 << 25, 1 << 20] {
        hoard.extend(std::iter::from_fn(|| gpu.alloc::<u32>(bytes / 4).ok()));
    }
    assert_survives("out of memory");
    drop(hoard);
    assert!(results(&named).unwrap() == expected);

    let trap = gpu.load_kernel(TRAP, "trap").unwrap();
    // SAFETY: the kernel takes nothing.
    unsafe { trap.launch(1, 1, &[]) }.unwrap();
    let code = gpu.synchronize().unwrap_err().cuda_code().unwrap();
    assert_survives(&format!("CUDA error {code}"));

    // This cannot fail over, so `auto` must see that the GPU is dead before it begins.
    let auto = Devices::default().with_cpu(Cpu::new().with_threads(1).unwrap()).on_warning(|_| ());
    let used = auto.split(0..u64::MAX, |worker| Ok(worker.device()), |_, _| Ok(())).unwrap();
    assert!(!used.contains(&parlcg::Device::Gpu(0)));
}

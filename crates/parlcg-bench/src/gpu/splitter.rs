//! What the splitter costs: transfers to the host, and sharing a GPU.

use anyhow::{Result, ensure};
use cudarc::driver::result;
use parlcg::prelude::*;
use parlcg::{Devices, Pcg64Dxsm, Stream};

use super::{Rig, start};
use crate::report::{Report, Table};
use crate::timing::{gb_per_second, side_by_side};

const COPY: usize = 1 << 30;
const TO_HOST: usize = 8 << 30;
const ON_DEVICE: usize = 256 << 30;
const VALUE: usize = size_of::<u64>();

pub fn run(report: &Report) -> Result<()> {
    let rig = Rig::new(COPY)?;
    let stream = Stream::<u64>::native(Pcg64Dxsm::seed_from_u64(1))?;
    let (one, two): (Devices, Devices) = ("cuda:0".parse()?, "cuda:0,cuda:0".parse()?);
    let mut table = Table::new(&["Job, and yardstick", "parlcg", "Yardstick", "Ratio"]);
    let mut row = |label, bytes, times: [f64; 2]| {
        let rates = times.map(|time| format!("{:.1}", gb_per_second(bytes, time)));
        table.row(label, rates.into_iter().chain([format!("{:.2}", times[1] / times[0])]));
    };

    let deliver = |devices: &Devices| {
        let mut right = true;
        devices.for_each_chunk(&stream, 0..(TO_HOST / VALUE) as u128, |first, values| {
            let last = values.len() - 1;
            right &= values[last] == stream.at(first + last as u128);
        })?;
        ensure!(right, "a timed value is wrong");
        Ok(())
    };
    // SAFETY: the driver gives this many bytes, which stay until the process ends.
    let pinned = unsafe {
        let bytes = result::malloc_host(COPY, 0)?.cast::<u8>();
        bytes.write_bytes(0, COPY);
        std::slice::from_raw_parts_mut(bytes.cast::<u64>(), COPY / VALUE)
    };
    // SAFETY: both sides hold the bytes.
    let copy = |to: &mut [u64]| Ok(unsafe { result::memcpy_dtoh_sync(to, rig.address(COPY)) }?);
    let times = side_by_side([&mut || deliver(&one), &mut || {
        (0..TO_HOST / COPY).try_for_each(|_| copy(pinned))
    }])?;
    row("`for_each_chunk`, against a plain pinned copy", TO_HOST, times);

    let mut pageable = vec![1; COPY / VALUE];
    for (label, out) in [("`fill` of pinned memory", pinned), ("`fill` of a `Vec`", &mut pageable)]
    {
        let out = std::cell::RefCell::new(out);
        let mut fill = || Ok(one.fill(&stream, 0, &mut out.borrow_mut())?);
        let [plain, ours] = side_by_side([&mut || copy(&mut out.borrow_mut()), &mut fill])?;
        let last = COPY / VALUE - 1;
        ensure!(out.borrow()[last] == stream.at(last as u128), "a timed value is wrong");
        row(format!("{label}, against a plain copy to it").leak(), COPY, [ours, plain]);
    }

    let times = side_by_side([&mut || deliver(&two), &mut || deliver(&one)])?;
    row("`for_each_chunk`, two workers on one GPU against one", TO_HOST, times);
    let (mut of_two, mut of_one) = Default::default();
    let checksum = |devices: &Devices| devices.checksum(&stream, 0..(ON_DEVICE / VALUE) as u128);
    let times = side_by_side([&mut || Ok(checksum(&two).map(|it| of_two = it)?), &mut || {
        Ok(checksum(&one).map(|it| of_one = it)?)
    }])?;
    ensure!(of_one == of_two, "the timed checksums differ");
    row("`checksum`, two workers on one GPU against one", ON_DEVICE, times);

    report.table(
        "splitter",
        &format!("GB/s of `pcg64dxsm` u64 on an {}.", rig.gpu.name()),
        &table,
    )?;
    start::run(report)
}

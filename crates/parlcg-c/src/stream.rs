//! Streams: a generator's values of one distribution, by index.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use parlcg::internal::{Request, stream_of};
use parlcg::{AnyGenerator, AnyStream, Substreams, ValueType};
use parlcg_core::internal::Running;

use crate::arguments::{array, given, put, text};
use crate::devices::Devices;
use crate::distribution::{Distribution, Law};
use crate::generator::{algorithm_named, own_lcg, seeded};
use crate::item::Item;
use crate::output::{Maker, Output};
use crate::status::{Result, Status, bad_argument, report};
use crate::value_type::{ByType, Type, address_of};
use crate::warnings::Watched;

/// A sequence of values, indexed from 0. It has no position: each call says which values it wants.
pub struct Stream {
    start: AnyGenerator,
    pub law: Law,
    /// Each offset and stride, in the order that they were applied.
    strides: Vec<(u64, u64)>,
    /// Its number and length.
    substream: Option<(u128, u128)>,
    typed: ByType<Watched>,
}

/// The stream of a named generator, such as "pcg64dxsm", seeded as its original is.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_stream_new(
    generator: *const c_char,
    seed: u64,
    distribution: Option<&Distribution>,
    out: Option<&mut MaybeUninit<Box<Stream>>>,
) -> Status {
    create(distribution, out, || {
        // SAFETY: the contract is the same.
        seeded(unsafe { algorithm_named(generator) }?, seed)
    })
}

/// The stream of x -> (a x + c) mod m. An `m` of 0 means 2^64.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_stream_new_lcg(
    a: u64,
    c: u64,
    m: u64,
    seed: u64,
    distribution: Option<&Distribution>,
    out: Option<&mut MaybeUninit<Box<Stream>>>,
) -> Status {
    create(distribution, out, || seeded(own_lcg([a, c, m])?, seed))
}

/// The stream of a generator that Rust or C++ saved as JSON.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_stream_restore(
    saved: *const c_char,
    distribution: Option<&Distribution>,
    out: Option<&mut MaybeUninit<Box<Stream>>>,
) -> Status {
    create(distribution, out, || {
        // SAFETY: the caller's strings end in a zero.
        let json = unsafe { text(saved, "the saved generator") }?.trim_start_matches('\u{feff}');
        serde_json::from_str(json)
            .map_err(|error| bad_argument(format!("cannot read the saved generator: {error}")))
    })
}

/// The stream that starts where `item` is now. Like any of its generator's streams it makes two
/// 32-bit values of a step, of which the item's own draws are the first.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_stream_of_item(
    item: Option<&Item>,
    distribution: Option<&Distribution>,
    out: Option<&mut MaybeUninit<Box<Stream>>>,
) -> Status {
    create(distribution, out, || Ok(given(item, "the item")?.generator()?.into()))
}

/// The stream of substream `index` of the generator. Substreams are `length` steps apart, or, if
/// that is 0, as far apart as the generator's original sets them. Substreams do not nest,
/// so the stream of a substream or of an item is refused.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_stream_substream(
    stream: Option<&Stream>,
    index: u64,
    length: u64,
    out: Option<&mut MaybeUninit<Box<Stream>>>,
) -> Status {
    derive(stream, out, |stream| {
        let substreams = match length {
            0 => Substreams::standard(&stream.start),
            _ => Substreams::new(&stream.start, length.into()),
        };
        let substreams = substreams?;
        stream.start = substreams.try_get(index.into())?.to_any();
        stream.substream = Some((index.into(), substreams.length()));
        Ok(())
    })
}

/// The stream of values `offset`, `offset + stride`, and so on, for leapfrog.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_stream_strided(
    stream: Option<&Stream>,
    offset: u64,
    stride: u64,
    out: Option<&mut MaybeUninit<Box<Stream>>>,
) -> Status {
    derive(stream, out, |stream| {
        stream.strides.push((offset, stride));
        stream.stride(AnyStream::native(stream.start.clone())).map(drop)
    })
}

/// Does nothing to a null handle.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_stream_free(stream: Option<Box<Stream>>) {
    drop(stream);
}

/// Fills host memory with the values from index `first` on.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_stream_fill(
    stream: Option<&Stream>,
    first: u64,
    devices: Option<&Devices>,
    out: *mut c_void,
    count: usize,
    value_type: Type,
) -> Status {
    let out = Output { maker: Maker::Devices(devices), start: out, value_type };
    // SAFETY: the contract is the same.
    report(|| unsafe { fill(stream, first, out, count) })
}

pub unsafe fn fill(stream: Option<&Stream>, first: u64, out: Output, count: usize) -> Result {
    let (watched, arrays) = (typed(stream, out.value_type)?, stream.and_then(|it| it.law.arrays()));
    address_of(out.start, count, out.value_type)?;
    let request = Request::fill(watched.for_run(first.into(), count as u128), first.into(), count);
    // SAFETY: the caller's arrays are as long as it says.
    unsafe { out.write(&request, 1, arrays) }.map(drop)
}

/// Fills host memory with a row for each id. With `width` = `count / id_count`, the row of `id` is
/// the values from index `id * width` on.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_stream_gather(
    stream: Option<&Stream>,
    ids: *const u64,
    id_count: usize,
    devices: Option<&Devices>,
    out: *mut c_void,
    count: usize,
    value_type: Type,
) -> Status {
    let out = Output { maker: Maker::Devices(devices), start: out, value_type };
    // SAFETY: the contract is the same.
    report(|| unsafe { gather(stream, (ids, id_count), out, count) })
}

pub unsafe fn gather(
    stream: Option<&Stream>,
    (ids, rows): (*const u64, usize),
    out: Output,
    count: usize,
) -> Result {
    let (watched, arrays) = (typed(stream, out.value_type)?, stream.and_then(|it| it.law.arrays()));
    out.refuse_overlap(count, ids, rows)?;
    // SAFETY: the caller's arrays are as long as it says.
    unsafe {
        let (listed, width) = (out.list(ids, rows, "the list of ids")?, row_width(count, rows)?);
        // Ids on a GPU are not read here, so only what is wrong with any one row can be warned of.
        let read =
            if let Maker::Devices(_) = out.maker { array(ids, rows, "the ids")? } else { &[0] };
        let [least, greatest] =
            [read.iter().min(), read.iter().max()].map(|it| u128::from(*it.unwrap_or(&0)));
        let among = least * width as u128..(greatest + 1) * width as u128;
        let stream = watched.for_values(among, (read.len() * width) as u128);
        out.write(&Request::gather(stream, listed, width), rows, arrays).map(drop)
    }
}

fn row_width(count: usize, rows: usize) -> Result<usize> {
    let width = count.checked_div(rows).unwrap_or(0);
    let refusal = || format!("{count} values do not make {rows} equal rows, one for each id");
    (width * rows == count).then_some(width).ok_or_else(|| bad_argument(refusal()))
}

pub fn typed(stream: Option<&Stream>, value_type: Type) -> Result<&Watched> {
    let stream = given(stream, "the stream")?;
    stream.typed.get(value_type, |value_type| {
        let typed = stream.stride(match &stream.law {
            Law::Native => native(&stream.start, value_type)?,
            law => stream_of(stream.start.clone(), law.mapping(value_type)?),
        })?;
        Ok(Watched::new(typed, stream.start.algorithm(), stream.substream))
    })
}

/// Either sign will do, as Fortran has no unsigned integers.
fn native(start: &AnyGenerator, wanted: ValueType) -> Result<AnyStream> {
    let own = start.native_type();
    if own.size() != wanted.size() || matches!(wanted, ValueType::F32 | ValueType::F64) {
        return Err(bad_argument(format!("this generator's native draws are {own}, not {wanted}")));
    }
    Ok(AnyStream::native(start.clone()))
}

fn create(
    distribution: Option<&Distribution>,
    out: Option<&mut MaybeUninit<Box<Stream>>>,
    start: impl FnOnce() -> Result<AnyGenerator>,
) -> Status {
    report(|| {
        let law = given(distribution, "the distribution")?.law.clone();
        let (strides, typed) = (Vec::new(), ByType::new());
        put(out, || Ok(Box::new(Stream { start: start()?, law, strides, substream: None, typed })))
    })
}

fn derive(
    stream: Option<&Stream>,
    out: Option<&mut MaybeUninit<Box<Stream>>>,
    change: impl FnOnce(&mut Stream) -> Result,
) -> Status {
    report(|| {
        let Stream { start, law, strides, substream, .. } = given(stream, "the stream")?;
        let mut derived = Box::new(Stream {
            start: start.clone(),
            law: law.clone(),
            strides: strides.clone(),
            substream: *substream,
            typed: ByType::new(),
        });
        put(out, || change(&mut derived).map(|()| derived))
    })
}

impl Stream {
    fn stride(&self, whole: AnyStream) -> Result<AnyStream> {
        let strided = |it: AnyStream, &(offset, stride): &(u64, u64)| {
            it.strided(offset.into(), stride.into())
        };
        Ok(self.strides.iter().try_fold(whole, strided)?)
    }
}

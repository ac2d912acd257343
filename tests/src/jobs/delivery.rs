//! Jobs that hand values or items to the caller.

use std::ops::Range;
use std::thread;

use parlcg::{Checksum, Chunk, Device, Devices, Error, Place, Worker};

use super::{FAR, halves};
use crate::{Case, assert_same, serial, with_stream};

/// Counts below, at and above the number of workers, and ones that no number of them divides.
pub fn fills_equal_the_serial_run(layouts: &[Devices]) {
    for case in Case::sample() {
        with_stream!(case, stream => for (first, stride) in [(0, 1), (FAR, 1), (5, 3)] {
            let stream = stream.strided(0, stride).unwrap();
            let expected = serial(&stream, first, 100_003);
            for devices in layouts {
                for count in [0, 1, 2, 6, 7, 8, 457, 100_003] {
                    let mut values = vec![T::default(); count];
                    devices.fill(&stream, first, &mut values).unwrap();
                    let context = format_args!("{case}, {count} from {first} on {devices}");
                    assert_same(&values, &expected[..count], context);
                }
            }
        });
    }
}

/// This is longer than a GPU's part, and than the size from which the CPU writes past its cache.
pub fn a_fill_of_many_parts_equals_the_serial_run(layouts: &[Devices]) {
    let count = (17 << 20) + 5;
    let expected = serial(&halves(), FAR, count);
    for (devices, skew) in layouts.iter().zip(1..) {
        let mut memory = vec![0; skew + count + 16];
        devices.fill(&halves(), FAR, &mut memory[skew..][..count]).unwrap();
        assert_same(&memory[skew..][..count], &expected, devices);
        assert!(memory[..skew].iter().chain(&memory[skew + count..]).all(|&guard| guard == 0));
    }
}

/// Ids repeat, come in any order, and reach past 64 bits of index.
pub fn gathers_give_each_id_its_values(layouts: &[Devices]) {
    let scattered = |n: u64| n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (n % 64);
    let ids: Vec<u64> = [7, 0, u64::MAX, 7].into_iter().chain((1..3_000).map(scattered)).collect();
    let shapes = [(0, 3), (5, 0), (1, 1), (3_001, 3), (50, 33), (9, 257), (3, 5_001)];
    for case in Case::sample() {
        with_stream!(case, stream => {
            for (count, width) in shapes {
                let row = |&id: &u64| (0..width).map(move |at| u128::from(id) * width + at);
                let indices = ids[..count].iter().flat_map(row);
                let expected: Vec<_> = indices.map(|index| stream.at(index)).collect();
                for devices in layouts {
                    let mut values = vec![T::default(); expected.len()];
                    devices.gather(&stream, &ids[..count], width as usize, &mut values).unwrap();
                    assert_same(&values, &expected, format_args!("{case}, {width} on {devices}"));
                }
            }
        });
    }
}

/// The longest count has each of a GPU's buffers used more than once.
pub fn chunks_arrive_in_order(layouts: &[Devices]) {
    let (stream, caller) = (halves(), thread::current().id());
    for count in [0, 1, 5, 65_537, (2 << 20) + 1, (19 << 20) + 3] {
        let (expected, range) = (serial(&stream, FAR, count), FAR..FAR + count as u128);
        for devices in layouts {
            let mut done = 0;
            let visit = |first, values: &[u32]| {
                assert_eq!((first, thread::current().id()), (FAR + done as u128, caller));
                assert_same(values, &expected[done..][..values.len()], devices);
                done += values.len();
            };
            devices.for_each_chunk(&stream, range.clone(), visit).unwrap();
            assert_eq!(done, count, "{devices}");

            let ends = |first, values: &[u32]| (first, values[values.len() - 1]);
            let consume = |first, values: &[u32], prepared| {
                assert_eq!(prepared, ends(first, values), "{devices}");
                done -= values.len();
                Ok::<_, Error>(())
            };
            devices.pipeline(&stream, range.clone(), ends, consume).unwrap();
            assert_eq!(done, 0, "{devices}");
        }
    }
}

#[track_caller]
fn assert_tiles(mut parts: Vec<Range<u128>>, whole: Range<u128>) {
    parts.sort_by_key(|part| part.start);
    let join =
        |end, part: &Range<u128>| (part.start == end && !part.is_empty()).then_some(part.end);
    assert_eq!(parts.iter().try_fold(whole.start, join), Some(whole.end), "{parts:?}");
}

/// Each chunk is on its worker's device and thread, and every device of the layout takes part.
pub fn a_fold_sees_each_value_once(layouts: &[Devices]) {
    let (stream, range) = (halves(), FAR..FAR + 1_000_003);
    for devices in layouts {
        let init = |worker: &Worker| Ok((worker.device(), thread::current().id(), Vec::new()));
        let step = |(device, thread, seen): &mut (_, _, Vec<_>), chunk: Chunk<u32>| {
            let (first, expected) = (chunk.first(), serial(&stream, chunk.first(), chunk.count()));
            let place = match chunk.place() {
                Place::Host(_) => Device::Cpu,
                Place::Gpu { gpu, .. } => Device::Gpu(gpu.ordinal()),
            };
            assert_eq!((place, thread::current().id()), (*device, *thread));
            assert_same(&chunk.to_vec()?, &expected, devices);
            assert_eq!(chunk.checksum()?, Checksum::of(first, 1, &expected));
            seen.push(first..first + chunk.count() as u128);
            Ok(())
        };
        let workers = devices.fold(&stream, range.clone(), init, step).unwrap();
        assert!(workers.iter().all(|(.., seen)| !seen.is_empty()), "{devices}");
        let mut used = workers.iter().map(|worker| worker.0);
        assert!(devices.list().iter().all(|&device| used.any(|it| it == device)), "{devices}");
        assert_tiles(workers.into_iter().flat_map(|worker| worker.2).collect(), range.clone());
    }
}

/// Also where there are fewer items than workers, or as many as a `u64` counts.
pub fn a_split_hands_out_each_item_once(layouts: &[Devices]) {
    for devices in layouts {
        for items in [5..5, 0..1, 3..8, 10..100_013, 0..u64::MAX] {
            let widen = |items: &Range<u64>| items.start.into()..items.end.into();
            let note = |seen: &mut Vec<_>, items| {
                seen.push(widen(&items));
                Ok(())
            };
            let seen = devices.split(items.clone(), |_| Ok(Vec::new()), note).unwrap();
            assert_tiles(seen.concat(), widen(&items));
        }
    }
}

//! Draws from a key's items.

use std::fmt::Display;

use parlcg::{
    Devices, Distribution, Gpu, Ids, Items, Key, LogNormal, Normal, Standard, Uniform, prelude::*,
};

use crate::{assert_refused, assert_same, reference};

/// Takes rows of one distribution and then of another, and holds them to each item's own draws.
fn assert_draws<D: Distribution>(
    (ids, listed): (Ids, &[u64]),
    width: usize,
    distribution: &D,
    draw: impl Fn(&mut Items, &mut [D::Value]),
    context: impl Display,
) {
    let key = Key::new(42).child("kick/25");
    let mut generators: Vec<_> = listed.iter().map(|&id| key.item(id)).collect();
    let mut items = Items::new(key, ids);
    for width in [width, 1] {
        let row = |rng: &mut parlcg::Pcg64Dxsm| {
            Vec::from_iter((0..width).map(|_| rng.draw(distribution)))
        };
        let expected: Vec<_> = generators.iter_mut().flat_map(row).collect();
        let mut values = vec![D::Value::default(); expected.len()];
        draw(&mut items, &mut values);
        assert_same(
            &values,
            &expected,
            format_args!("{} rows of {width}, {context}", listed.len()),
        );
        items = Items::resume(key, ids, items.steps_taken());
    }
}

fn scattered(count: u64) -> Vec<u64> {
    let scatter = |n: u64| n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (n % 64);
    [u64::MAX, 7, 7].into_iter().chain((0..).map(scatter)).take(count as usize).collect()
}

/// Calls `$check` with a distribution for each pair of widths of word and value.
macro_rules! for_each_width {
    ($check:ident($($argument:expr),*)) => {
        $check($($argument,)* &Normal::<f32>::standard());
        $check($($argument,)* &LogNormal::new(0.0, 2.0f64).unwrap());
        $check($($argument,)* &Uniform::new(-5, 5i32).unwrap());
        $check($($argument,)* &Uniform::new(5, u64::MAX).unwrap());
    };
}

/// Ranges that rise and fall, and lists, in rows on both sides of each change of method.
pub fn items_draw_what_their_generators_do(layouts: &[Devices]) {
    fn check<D: Distribution>(devices: &Devices, (count, width): (u64, usize), distribution: &D) {
        let draw = |items: &mut Items, out: &mut [D::Value]| {
            devices.draw(items, distribution, out).unwrap()
        };
        let (rising, list) = (250..250 + count, scattered(count));
        let falling = Vec::from_iter((0..count).map(|it| u64::MAX - (it << 32)));
        let near = Vec::from_iter(list.iter().map(|it| (77 << 40) + it % (1 << 14)));
        for ids in [
            (rising.clone().into(), &Vec::from_iter(rising)[..]),
            (Ids::stepped(u64::MAX, -1 << 32, count).unwrap(), &falling),
            ((&list).into(), &list),
            ((&near).into(), &near),
        ] {
            assert_draws(ids, width, distribution, draw, format_args!("on {devices}"));
        }
    }
    for devices in layouts {
        let narrow = [(0, 3), (5, 0), (1, 1), (301, 1), (63, 2), (3_001, 3), (130, 32)];
        for shape in narrow.into_iter().chain([(150, 33), (99, 128), (20, 129), (3, 1_025)]) {
            for_each_width!(check(devices, shape));
        }
    }
}

/// Holds `draw` to each item's own generator, once that has taken its own steps.
fn assert_ahead(
    lists: impl Fn(&[u64], &[u64], &mut dyn FnMut(Ids, Ids)),
    draw: impl Fn(&mut Items, bool, &mut [u64]),
) {
    let (key, ids) = (Key::new(42).child("events"), scattered(301));
    let steps = Vec::from_iter(ids.iter().rev().map(|it| it >> 1));
    let start = |(&id, &steps): (&u64, &u64)| {
        let mut rng = key.item(id);
        rng.jump_steps(u128::from(steps) + 7);
        rng
    };
    lists(&ids, &steps, &mut |listed, own_steps| {
        for width in [1, 3, 40, 600] {
            let mut items = Items::resume(key, listed, 7).ahead_by(own_steps);
            let mut generators = Vec::from_iter(ids.iter().zip(&steps).map(start));
            let mut values = vec![0; ids.len() * width];
            draw(&mut items, false, &mut values);
            for (row, rng) in values.chunks(width).zip(&mut generators) {
                assert_same(row, &Vec::from_iter((0..width).map(|_| rng.next_u64())), "words");
            }
            draw(&mut items, true, &mut values);
            for (row, rng) in values.chunks(width).zip(&mut generators) {
                let words = [rng.next_u64(), rng.next_u64()];
                assert_eq!(row[width - 1], reference::permutation(999, words, width as u64 - 1));
            }
            assert_eq!(items.steps_taken(), 7 + width as u64 + 2);
        }
    });
}

/// Counts of steps of every length, in rows on both sides of each change of method.
pub fn items_draw_from_their_own_steps(layouts: &[Devices]) {
    for devices in layouts {
        let draw = |items: &mut Items, permutes: bool, out: &mut [u64]| match permutes {
            true => devices.permute(items, 999, out).unwrap(),
            false => devices.draw(items, &Standard::new(), out).unwrap(),
        };
        assert_ahead(|ids, steps, check| check(ids.into(), steps.into()), draw);
        let uneven = &mut Items::new(Key::new(1), 0..2).ahead_by(&[1]);
        assert_refused(
            devices.draw(uneven, &Standard::new(), &mut [0u64; 2]),
            "2 ids, but 1 counts",
        );
    }
}

/// The same, with the lists on the host and on the GPU.
pub fn items_draw_from_their_own_steps_in_a_gpus_memory(gpu: &Gpu) {
    let lists = |ids: &[u64], steps: &[u64], check: &mut dyn FnMut(Ids, Ids)| {
        check(ids.into(), steps.into());
        check((&gpu.upload(ids).unwrap()).into(), (&gpu.upload(steps).unwrap()).into());
    };
    assert_ahead(lists, |items, permutes, out| {
        let mut buffer = gpu.alloc(out.len()).unwrap();
        match permutes {
            true => gpu.permute(items, 999, &mut buffer).unwrap(),
            false => gpu.draw(items, &Standard::new(), &mut buffer).unwrap(),
        }
        out.copy_from_slice(&buffer.to_vec().unwrap());
    });
}

/// The long ones leap, stage the normal's table, or list the middles.
pub fn items_draw_in_a_gpus_memory(gpu: &Gpu) {
    fn check<D: Distribution>(gpu: &Gpu, (count, width): (u64, usize), distribution: &D) {
        let draw = |items: &mut Items, out: &mut [D::Value]| {
            let mut buffer = gpu.alloc(out.len()).unwrap();
            gpu.draw(items, distribution, &mut buffer).unwrap();
            out.copy_from_slice(&buffer.to_vec().unwrap());
        };
        let (rising, list) = (9..9 + count, scattered(count));
        let on_gpu = gpu.upload(&list).unwrap();
        assert_draws(
            (rising.clone().into(), &Vec::from_iter(rising)),
            width,
            distribution,
            draw,
            "a range",
        );
        assert_draws(((&list).into(), &list), width, distribution, draw, "ids on the host");
        assert_draws(((&on_gpu).into(), &list), width, distribution, draw, "ids on the GPU");
    }
    for shape in [(0, 3), (301, 1_001), (700_001, 3)] {
        for_each_width!(check(gpu, shape));
    }
    check(gpu, (1_200_001, 7), &Normal::<f32>::standard());
    check(gpu, (2_100_001, 2), &Normal::<f64>::standard());
    check(gpu, (1, 3_000_001), &Standard::<u32>::new());
}

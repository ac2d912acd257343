//! What the functions of arrays, and directions in bulk, must give on any device.

use std::ptr::null_mut;

use bytemuck::cast_slice_mut;
use parlcg::internal::{Array, Destination, Formula, GpuMemory, GpuWork, compute};
use parlcg::prelude::*;
use parlcg::{Devices, Float, Gpu, Ids, Items, Key, PerValue, Standard};
use parlcg_core::internal::{Elementary, Word};

use crate::{assert_refused, assert_same};

/// Every function.
pub const FUNCTIONS: [Elementary; 5] =
    [Elementary::Exp, Elementary::Log, Elementary::Sin, Elementary::Cos, Elementary::Pow];

/// Zeros, infinities, NaN, the ends of the range, and numbers that are odd, even or neither.
pub fn special_numbers<F: Float>() -> Vec<F> {
    let word = |x: f64| F::from_f64(x).to_word();
    let (one, infinity) = (F::Bits::from(1), word(f64::INFINITY));
    let ends = [
        one,
        (one << F::FRACTION_BITS).wrapping_sub(one),
        one << F::FRACTION_BITS,
        infinity.wrapping_sub(one),
        infinity,
        infinity | one,
    ];
    let whole = f64::from(F::FRACTION_BITS).exp2();
    let plain =
        [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 1e4, whole - 0.5, whole + 1.0, 2.0 * whole, f64::NAN];
    let sizes = ends.into_iter().chain(plain.map(word)).map(F::from_word);
    sizes.flat_map(|it| [it, -it]).collect()
}

/// Long runs of usual arguments, of wider ones and of any bits, and then every pair of special ones.
fn arguments<F: Float>(count: usize) -> (Vec<F>, Vec<F>) {
    let (mut rng, special) = (Key::new(26).item(0), special_numbers::<F>());
    let mut next = |at: usize| {
        let unit = rng.draw(&Standard::<f64>::new());
        match at * 3 / count {
            0 => F::from_f64(9.0 * unit),
            1 => F::from_f64(1e3 * (2.0 * unit - 1.0)),
            _ => F::from_word(Word::from_high(rng.next_u64())),
        }
    };
    let pairs = special.iter().flat_map(|&x| special.iter().map(move |&y| (x, y)));
    (0..count).map(|at| (next(at), next(at))).chain(pairs).unzip()
}

fn assert_applies<F: Float>(count: usize, apply: impl Fn(&Formula, usize) -> Vec<F>) {
    let (x, y) = arguments::<F>(count);
    let element = Array::element_of(F::TYPE).unwrap();
    let [of_x, of_y] = [&x, &y]
        .map(|it| PerValue::from(Array::on_host(element, it.len(), &[], bytemuck::cast_slice(it))));
    for function in FUNCTIONS {
        let expected = Vec::from_iter(x.iter().zip(&y).map(|(&x, &y)| function.of(x, y)));
        let found = apply(&Formula::Function(function, [of_x, of_y]), x.len());
        assert_same(&found, &expected, format_args!("{function:?} of {}", F::TYPE));
    }
    let expected = Vec::from_iter(x.iter().map(|&x| parlcg::math::pow(x, F::from_f64(0.7))));
    assert_same(
        &apply(&Formula::Function(Elementary::Pow, [of_x, 0.7.into()]), x.len()),
        &expected,
        "to one power",
    );
}

/// Holds two draws of `width` directions to each item's own.
fn assert_directions<F: Float, const N: usize>(
    draw: impl Fn(&mut Items, usize) -> parlcg::Result<Vec<F>>,
) {
    let (key, listed) =
        (Key::new(42).child("headings"), Vec::from_iter((0..301).map(|it| u64::MAX - 3 * it)));
    for ids in [Ids::stepped(u64::MAX, -3, 301).unwrap(), (&listed).into()] {
        let (mut items, mut generators) =
            (Items::new(key, ids), Vec::from_iter(listed.iter().map(|&id| key.item(id))));
        for width in [1, 3] {
            let row = |rng: &mut parlcg::Pcg64Dxsm| {
                Vec::from_iter((0..width).flat_map(|_| rng.direction::<F, N>()))
            };
            let expected = Vec::from_iter(generators.iter_mut().flat_map(row));
            assert_same(
                &draw(&mut items, listed.len() * width).unwrap(),
                &expected,
                format_args!("rows of {width}"),
            );
        }
        assert_refused(draw(&mut items, 302), "no equal rows");
        assert_eq!(items.steps_taken(), 4 * (N as u64 - 1));
    }
}

/// Calls `$check` for each type, and for directions also for each number of dimensions.
macro_rules! for_each_type {
    ($functions:ident, $directions:ident, $($argument:expr),+) => {
        $functions::<f32>($($argument),+);
        $functions::<f64>($($argument),+);
        $directions::<f32, 2>($($argument),+);
        $directions::<f32, 3>($($argument),+);
        $directions::<f64, 2>($($argument),+);
        $directions::<f64, 3>($($argument),+);
    };
}

/// An array's results are those of its elements, one at a time.
pub fn arrays_give_what_numbers_do(devices: &Devices, count: usize) {
    fn functions<F: Float>(devices: &Devices, count: usize) {
        assert_applies::<F>(count, |formula, len| {
            let mut out = vec![F::default(); len];
            compute(formula, F::TYPE, Destination::Host(devices, cast_slice_mut(&mut out)))
                .unwrap();
            out
        });
    }
    fn directions<F: Float, const N: usize>(devices: &Devices, _: usize) {
        assert_directions::<F, N>(|items, count| {
            let mut out = vec![[F::default(); N]; count];
            devices.draw_directions(items, &mut out).map(|()| out.into_flattened())
        });
    }
    for_each_type!(functions, directions, devices, count);
}

/// The same in a GPU's memory.
#[allow(unsafe_code)]
pub fn arrays_on_a_gpu_give_what_numbers_do(gpu: &Gpu, count: usize) {
    fn functions<F: Float>(gpu: &Gpu, count: usize) {
        assert_applies::<F>(count, |formula, len| {
            let out = gpu.alloc::<F>(len).unwrap();
            // SAFETY: the buffer is ready and has room, and the work is waited for.
            unsafe {
                let work = GpuWork::new(gpu, null_mut(), None);
                compute(
                    formula,
                    F::TYPE,
                    Destination::Gpu(GpuMemory::new(&work, out.address(), len)),
                )
                .unwrap();
                work.wait().unwrap();
            }
            out.to_vec().unwrap()
        });
    }
    fn directions<F: Float, const N: usize>(gpu: &Gpu, _: usize) {
        assert_directions::<F, N>(|items, count| {
            let mut out = gpu.alloc::<F>(N * count)?;
            gpu.draw_directions(items, N, &mut out).and_then(|()| out.to_vec())
        });
    }
    for_each_type!(functions, directions, gpu, count);
}

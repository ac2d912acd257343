//! The entry points that apply a function to arrays, or make directions of words.

use parlcg_core::Float;
use parlcg_core::internal::{Choice, Elementary, direction};

use super::for_each_position;
use super::memory::load_ahead;
use crate::{Column, Constants};

#[inline(always)]
unsafe fn function<F: Float>([x, y]: [Column; 2], count: u64, out: *mut F) {
    let function = Elementary::from_tag(Constants::in_ptx().path);
    // SAFETY: the host passes an element of each array, and room, for each position.
    let load = |column: &Column, position| unsafe { load_ahead(column, position, count) };
    let read = |column: Column, position| column.real(column.bits(position, load));
    for_each_position(
        count,
        #[inline(always)]
        |at| {
            let value = function.of(read(x, at), read(y, at));
            // SAFETY: as above.
            unsafe { out.add(at as usize).write(value) }
        },
    );
}

#[inline(always)]
unsafe fn directions<F: Float, const N: usize>(words: *const u64, count: u64, out: *mut F) {
    for_each_position(
        count,
        #[inline(always)]
        // SAFETY: the host passes the words of each direction, and room for it.
        |at| unsafe {
            let mut next = words.add(at as usize * (N - 1));
            let vector = direction::<F, N>(|| {
                next = next.add(1);
                next.sub(1).read()
            });
            out.cast::<[F; N]>().add(at as usize).write(vector);
        },
    );
}

macro_rules! kernels {
    ($($F:ty),+) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("function_", stringify!($F)))]
            unsafe extern "ptx-kernel" fn of_function(columns: [Column; 2], count: u64, out: *mut $F) {
                // SAFETY: the host vouches for the arguments.
                unsafe { function(columns, count, out) }
            }

            #[unsafe(export_name = concat!("directions_", stringify!($F)))]
            unsafe extern "ptx-kernel" fn of_directions(words: *const u64, count: u64, out: *mut $F) {
                // SAFETY: the host vouches for the arguments.
                unsafe {
                    match Constants::in_ptx().path {
                        2 => directions::<$F, 2>(words, count, out),
                        _ => directions::<$F, 3>(words, count, out),
                    }
                }
            }
        };
    )+};
}
kernels!(f32, f64);

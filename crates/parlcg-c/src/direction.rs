//! Directions, for one item or for many.

use std::ffi::c_void;

use parlcg::internal::draw_directions;
use parlcg::{Draw, Float, ValueType};

use crate::arguments::{array_mut, given};
use crate::devices::Devices;
use crate::item::{Item, advance};
use crate::key::Items;
use crate::output::{Maker, Output, Queue};
use crate::status::{Result, Status, bad_argument, report};
use crate::value_type::{Type, named};

/// Writes the item's next unit vector, of 2 or 3 `dimensions`, as `PARLCG_F64` or `PARLCG_F32`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_item_direction(
    item: Option<&mut Item>,
    out: *mut c_void,
    dimensions: usize,
    value_type: Type,
) -> Status {
    // SAFETY: the contract is the same.
    report(|| unsafe {
        match (named(value_type)?, dimensions) {
            (ValueType::F64, 2) => write::<f64, 2>(item, out),
            (ValueType::F64, 3) => write::<f64, 3>(item, out),
            (ValueType::F32, 2) => write::<f32, 2>(item, out),
            (ValueType::F32, 3) => write::<f32, 3>(item, out),
            (of, _) => {
                Err(bad_argument(format!("a direction is 2 or 3 floats, not {dimensions} of {of}")))
            }
        }
    })
}

/// Fills host memory with the next such vector of each item in turn.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_items_directions(
    items: Option<&mut Items>,
    devices: Option<&Devices>,
    out: *mut c_void,
    dimensions: usize,
    value_type: Type,
) -> Status {
    let out = Output { maker: Maker::Devices(devices), start: out, value_type };
    // SAFETY: the contract is the same.
    report(|| unsafe { write_rows(items, out, dimensions) })
}

/// The same, with the array and any list of ids in GPU memory. It waits, to free its working memory.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_items_directions_gpu(
    items: Option<&mut Items>,
    queue: Queue,
    out: *mut c_void,
    dimensions: usize,
    value_type: Type,
) -> Status {
    let out = Output { maker: Maker::Queue(queue), start: out, value_type };
    // SAFETY: the contract is the same.
    report(|| unsafe { write_rows(items, out, dimensions) })
}

unsafe fn write<F: Float, const N: usize>(item: Option<&mut Item>, out: *mut c_void) -> Result {
    // SAFETY: the caller's array has so many values.
    let out = unsafe { array_mut(out.cast::<F>(), N, "the array") }?;
    advance(item, |rng| out.copy_from_slice(&rng.direction::<F, N>()))
}

unsafe fn write_rows(items: Option<&mut Items>, out: Output, dimensions: usize) -> Result {
    let (own, shape) = (given(items, "the items")?, (dimensions, named(out.value_type)?));
    // SAFETY: the caller's arrays are as long as it says, and lie where the maker works.
    unsafe {
        let mut items = own.opened(&out)?;
        let count = own.count.saturating_mul(dimensions);
        out.refuse_overlap(count, own.ids, own.count)?;
        out.with_destination(count, |destination| {
            Ok(draw_directions(items.rows_of(1), shape, destination)?)
        })?;
        own.steps_taken = items.steps_taken();
    }
    Ok(())
}

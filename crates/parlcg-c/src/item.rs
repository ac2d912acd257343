//! One item's generator, which draws a value at a time.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use parlcg::internal::with_value_type;
use parlcg::prelude::*;
use parlcg::{Exponential, Normal, Pcg64Dxsm, Standard};
use parlcg_core::internal::{item_from_parts, item_to_parts};

use crate::arguments::{array_mut, given, put};
use crate::distribution::Distribution;
use crate::key::Key;
use crate::status::{Result, Status, bad_argument, report, report_exact, report_rounded};
use crate::value_type::{Type, named};

/// The generator of one particle, cell or event: a PCG64DXSM, with the low word of each number
/// first. It is plain data, so copy it or write it to a checkpoint as it is.
#[repr(C)]
pub struct Item {
    state: [u64; 2],
    increment: [u64; 2],
}

/// Item `id` of `key`, before its first draw.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_key_item(
    key: Key,
    id: u64,
    out: Option<&mut MaybeUninit<Item>>,
) -> Status {
    report_exact(|| put(out, || Ok(key.opened()?.item(id).into())))
}

/// The item's next value in [0, 1).
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_item_uniform(
    item: Option<&mut Item>,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    report_exact(|| put(out, || advance(item, |rng| rng.draw(&Standard::new()))))
}

/// The item's next 64 bits, which serve as the id of a particle that it gives birth to.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_item_bits(
    item: Option<&mut Item>,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    report_exact(|| put(out, || advance(item, |rng| rng.next_u64())))
}

/// The item's next normal value, with mean 0 and standard deviation 1.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_item_normal(
    item: Option<&mut Item>,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    report_rounded(move || put(out, || advance(item, |rng| rng.draw(&Normal::standard()))))
}

/// The item's next exponential value, with mean 1.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_item_exponential(
    item: Option<&mut Item>,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    report_rounded(move || put(out, || advance(item, |rng| rng.draw(&Exponential::standard()))))
}

/// The item's next `count` values of any distribution but a permutation, on the calling thread.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_item_draw(
    item: Option<&mut Item>,
    distribution: Option<&Distribution>,
    out: *mut c_void,
    count: usize,
    value_type: Type,
) -> Status {
    report(|| {
        let drawer = given(distribution, "the distribution")?.drawer(value_type)?;
        with_value_type!(named(value_type)?, T => {
            // SAFETY: the caller's arrays are as long as it says.
            let out = unsafe { array_mut(out.cast::<T>(), count, "the array") }?;
            let value = |bits: u128| bytemuck::cast_slice::<u128, T>(&[bits])[0];
            advance(item, |rng| out.fill_with(|| value(drawer.draw_bits(rng))))
        })
    })
}

#[inline(always)]
pub fn advance<T>(item: Option<&mut Item>, draw: impl FnOnce(&mut Pcg64Dxsm) -> T) -> Result<T> {
    let item = given(item, "the item")?;
    let mut rng = item.generator()?;
    let drawn = draw(&mut rng);
    item.state = Item::from(rng).state;
    Ok(drawn)
}

impl Item {
    #[inline]
    pub fn generator(&self) -> Result<Pcg64Dxsm> {
        let rng = item_from_parts([self.state, self.increment].map(bytemuck::cast));
        rng.ok_or_else(|| bad_argument("the item is damaged, or was never set"))
    }
}

impl From<Pcg64Dxsm> for Item {
    #[inline]
    fn from(rng: Pcg64Dxsm) -> Self {
        let [state, increment] = item_to_parts(&rng).map(bytemuck::cast);
        Self { state, increment }
    }
}
